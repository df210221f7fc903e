//! Serde format for a list of numbers: one string, at full precision.
//!
//! JSON's own numbers cannot hold NaN or infinity, and a diverging fit is full of both.

use serde::{Deserialize, Deserializer, Serializer, de::Error};

pub fn serialize<S: Serializer>(values: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    let words: Vec<String> = values.iter().map(|value| format!("{value:?}")).collect();
    serializer.serialize_str(&words.join(" "))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    parse(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

// Not generic, so that it is compiled here, optimised, and not in each caller.
fn parse(text: &str) -> Result<Vec<f64>, std::num::ParseFloatError> {
    text.split_ascii_whitespace().map(str::parse).collect()
}
