//! What a step was given and what it returned, as plain data.

use figure::Figure;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// `None`, or `()`.
    Nothing,
    /// Compared exactly: a count, an index, a flag or a variant's name.
    Exact(String),
    /// A tensor, or with no `dtype` a plain `f64` or a list of them.
    Numbers {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        dtype: Option<String>,
        shape: Vec<usize>,
        #[serde(with = "figure::numbers")]
        values: Vec<f64>,
    },
    /// Counts or indices, compared exactly.
    Indices(Vec<usize>),
    List(Vec<Value>),
    Fields(Vec<(String, Value)>),
    Figure(Box<Figure>),
    /// A random generator, by its next standard normal draws.
    Generator(#[serde(with = "figure::numbers")] Vec<f64>),
}

/// One call of a step: what its input is called, and each argument by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Call {
    pub label: String,
    pub inputs: Vec<(String, Value)>,
}

/// A call and its result. A step's record is a list of these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub call: Call,
    pub value: Value,
}

impl Value {
    /// All its floating-point numbers, in order.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Numbers { values, .. } => values.clone(),
            Self::List(items) => items.iter().flat_map(Self::numbers).collect(),
            Self::Fields(fields) => fields.iter().flat_map(|(_, it)| it.numbers()).collect(),
            Self::Figure(figure) => figure
                .series
                .iter()
                .flat_map(|it| [&it.x, &it.y])
                .flatten()
                .copied()
                .collect(),
            _ => Vec::new(),
        }
    }
}

pub fn cases_from_json(text: &str) -> serde_json::Result<Vec<Case>> {
    serde_json::from_str(text)
}
