//! What `renew` keeps of the solutions for an investigation, which has to work without them.

use record::{Case, Value};
use serde::{Deserialize, Serialize};

use crate::Fingerprint;

/// For one step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Clues {
    /// The results on the inputs of each of [`FURTHER_SEEDS`](Self::FURTHER_SEEDS).
    pub further: Vec<Vec<Case>>,
    /// For each public input, numbers that a right answer has on its way.
    pub reached: Vec<Numbers>,
    /// The results of two known mistakes made together.
    pub pairs: Vec<Pair>,
}

/// Values laid end to end, to eight digits.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Numbers(#[serde(with = "figure::numbers")] pub Vec<f64>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Pair {
    /// It has the first one's id, and no message.
    pub first: Fingerprint,
    pub second: String,
}

impl Numbers {
    /// What is smaller is rounding error, which differs between machines.
    const NOISE: f64 = 1e-13;

    /// Whether it has these numbers, in this order.
    pub fn holds(&self, value: &[f64]) -> bool {
        let is_near =
            |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= 1e-6 * a.abs() + Self::NOISE;
        !value.is_empty()
            && self
                .0
                .windows(value.len())
                .any(|run| value.iter().zip(run).all(is_near))
    }

    pub fn add(&mut self, value: &[f64]) {
        let rounded = |number: &f64| match number.abs() < Self::NOISE {
            true => 0.0,
            false => format!("{number:.7e}").parse().unwrap_or(*number),
        };
        if !self.holds(value) && value.iter().all(|number| number.is_finite()) {
            self.0.extend(value.iter().map(rounded));
        }
    }
}

impl Pair {
    /// Pairs are many, so each keeps only its results on the first few inputs.
    pub fn kept(results: &[Value]) -> &[Value] {
        &results[..results.len().min(3)]
    }
}

impl Clues {
    /// A grader's seeds come from its secret, so these give nothing away.
    pub const FURTHER_SEEDS: [u64; 2] = [1, 2];

    pub(crate) fn further_inputs(&self) -> impl Iterator<Item = (u64, &Vec<Case>)> {
        Self::FURTHER_SEEDS.into_iter().zip(&self.further)
    }
}
