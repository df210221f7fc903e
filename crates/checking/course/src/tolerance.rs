//! How close a result has to be.

use serde::Deserialize;

/// Two numbers agree if they are within `absolute + relative · |expected|` of each other.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self {
            relative: 1e-9,
            absolute: 1e-10,
        }
    }
}

impl Tolerance {
    /// NaN and infinity agree only with themselves.
    pub fn agrees(self, expected: f64, actual: f64) -> bool {
        match expected.is_finite() {
            true => (actual - expected).abs() <= self.absolute + self.relative * expected.abs(),
            false => expected == actual || (expected.is_nan() && actual.is_nan()),
        }
    }

    pub fn first_gap(self, expected: &[f64], actual: &[f64]) -> Option<usize> {
        expected
            .iter()
            .zip(actual)
            .position(|(&e, &a)| !self.agrees(e, a))
    }

    pub fn all_agree(self, expected: &[f64], actual: &[f64]) -> bool {
        expected.len() == actual.len() && self.first_gap(expected, actual).is_none()
    }
}
