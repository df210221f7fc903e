//! How one part of a result differs from the expected one.

use record::Value;
use serde::{Deserialize, Serialize};

/// The first place where one part of a result differs from the expected one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub summary: String,
    /// Something regular about the difference, such as a constant factor.
    pub pattern: Option<String>,
    /// The id of a mistake that any plot can have.
    pub mistake: Option<String>,
    pub expected: String,
    pub actual: String,
}

impl Difference {
    pub(super) fn new(summary: String, expected: &Value, actual: &Value) -> Self {
        Self {
            summary,
            pattern: None,
            mistake: None,
            expected: expected.preview(),
            actual: actual.preview(),
        }
    }

    pub fn sentence(&self) -> String {
        match &self.pattern {
            Some(pattern) => format!("{} {pattern}", self.summary),
            None => self.summary.clone(),
        }
    }
}
