//! Every way in which `fit` and the playground solve for a polynomial.
//!
//! | Solver | Used by | What only it can do |
//! |---|---|---|
//! | [`sums`] | `fit`, and the playground's penalties | millions of rows and several inputs in one pass, with standard errors |
//! | [`orthogonal`] | the playground's exact fit | pass through clicked points however they bunch |
//! | [`normal`] | the playground | break, as the normal equations do in `f64` |
//! | [`descent`] | the playground | show the lessons' gradient descent on its way |
//!
//! A solver gives values. Writing its curve down is left to [`formula`](crate::formula).

pub mod descent;
mod folds;
pub mod normal;
pub mod orthogonal;
pub mod statistics;
pub mod sums;
pub(crate) mod wide;

pub use folds::Folds;
pub use sums::{Penalty, Sweep, term_count};

/// The smallest and the largest.
pub fn extent(values: &[f64]) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), &value: &f64| {
        // Quicker than `min` and `max`, which look out for NaN.
        (
            if value < low { value } else { low },
            if value > high { value } else { high },
        )
    };
    let nothing = (f64::INFINITY, f64::NEG_INFINITY);
    values.iter().fold(nothing, widen)
}

/// How many different values there are, counting no further than `enough`.
pub fn distinct(values: &[f64], enough: usize) -> usize {
    let mut seen = Vec::new();
    for value in values {
        if seen.len() == enough {
            break;
        }
        if !seen.contains(value) {
            seen.push(*value);
        }
    }
    seen.len()
}

/// `count` evenly spaced numbers, with both ends.
pub fn grid((low, high): (f64, f64), count: usize) -> Vec<f64> {
    let at = |i| low + (high - low) * (i as f64 / (count - 1) as f64);
    (0..count).map(at).collect()
}
