//! The values of a step on one input, line by line.

use serde::{Deserialize, Serialize};

use crate::Input;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    pub input: Input,
    /// The step, and then the helpers that it calls.
    pub lines: Vec<TracedLine>,
    /// What it returned, or how it stopped.
    pub ending: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TracedLine {
    pub number: usize,
    pub code: String,
    pub values: Vec<TracedValue>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TracedValue {
    /// Such as `sum = 4.5`, after the loop variables that tell which turn it was.
    pub text: String,
    /// Whether a right answer has these numbers too, somewhere on its way.
    pub is_reached: bool,
}

impl Trace {
    pub const MARK: char = '✓';
    pub const LEGEND: &str = "✓ marks values that a right answer also reaches.";
}
