//! Polynomial fits of many rows and inputs, to nearly every digit of an `f64`.
//!
//! One pass over the rows sums their terms, fold by fold, in 32-digit arithmetic. Every fit, of
//! any degree and on any of the folds, and every error follows from those sums alone.

mod basis;
mod exact;
mod folds;
mod frame;
mod moments;
mod penalised;
mod sweep;
pub mod wide;

pub use basis::{Basis, term_count};
pub use exact::{Equations, Factored};
pub use folds::{Folds, scrambled};
pub use frame::Frame;
pub use penalised::Penalty;
pub use sweep::Sweep;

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

pub fn row(columns: &[Vec<f64>], i: usize) -> Vec<f64> {
    columns.iter().map(|column| column[i]).collect()
}
