//! A fit's residuals, in order along its curve.

use polyreg::dot;

use crate::solvers::{Folds, Sweep, row, scrambled};

/// More rows would take time, and tell little more about the noise.
const MOST_ROWS: usize = 10_000;
/// Neighbouring rows are averaged into at most this many groups.
pub const MOST_GROUPS: usize = 100;

pub struct Residual {
    /// The row's place in the file.
    pub index: usize,
    pub inputs: Vec<f64>,
    /// See [`position`].
    pub position: f64,
    pub value: f64,
}

/// Where a row is along the curve: its input, or its fitted value if there are several inputs.
pub fn position(sweep: &Sweep, degree: usize, inputs: &[f64]) -> f64 {
    match inputs {
        [x] => *x,
        _ => sweep.predict(degree, inputs),
    }
}

/// Sorted by position. Ties are scrambled, because a file may have them sorted by y.
pub fn sorted(sweep: &Sweep, degree: usize, inputs: &[Vec<f64>], y: &[f64]) -> Vec<Residual> {
    let residual = |index: usize| {
        let inputs = row(inputs, index);
        Residual {
            index,
            position: position(sweep, degree, &inputs),
            value: y[index] - sweep.predict(degree, &inputs),
            inputs,
        }
    };
    let mut sample = Folds::sample(y.len(), MOST_ROWS);
    sample.sort_by_key(|&index| scrambled(index));
    let mut residuals: Vec<_> = sample.into_iter().map(residual).collect();
    residuals.sort_by(|a, b| a.position.total_cmp(&b.position));
    residuals
}

/// `count` runs of neighbours, of nearly equal size, or a run for each item if there are fewer.
pub fn groups<T>(items: &[T], count: usize) -> impl Iterator<Item = &[T]> {
    let count = count.min(items.len());
    (0..count).map(move |i| &items[i * items.len() / count..(i + 1) * items.len() / count])
}

/// The correlation of each value with the next. Their mean is zero.
pub fn correlation(values: &[f64]) -> f64 {
    dot(&values[1..], &values[..values.len() - 1]) / dot(values, values)
}
