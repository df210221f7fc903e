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

#[derive(Clone, Serialize, Deserialize)]
pub struct Numbers(#[serde(with = "figure::numbers")] pub Vec<f64>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Pair {
    /// It has the first one's id, and no message.
    pub first: Fingerprint,
    pub second: String,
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
