//! A second answer to lesson 10, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, least_squares, values};

/// The `(n, 1)` tensor `x`, shifted and stretched so that `interval.low` goes to −1 and
/// `interval.high`, which is larger, to 1. An x outside the interval lands outside \[−1, 1\].
pub fn to_unit(x: &Tensor, interval: Interval) -> Result<Tensor> {
    let Interval { low, high } = interval;
    let t: Vec<f64> = values(x)?
        .iter()
        .map(|x| 2.0 * (x - low) / (high - low) - 1.0)
        .collect();
    polyreg::column(&t)
}

/// The `(n, degree + 1)` matrix whose columns are T₀(t), T₁(t), … for the `(n, 1)` tensor `t`.
/// The degree may be 0, and `t` may lie outside \[−1, 1\].
pub fn chebyshev_features(t: &Tensor, degree: usize) -> Result<Tensor> {
    let t = values(t)?;
    let mut numbers = Vec::new();
    for &t in &t {
        // T₋₁ = T₁, so the recurrence can start at once.
        let (mut before, mut now) = (t, 1.0);
        for _ in 0..=degree {
            numbers.push(now);
            (before, now) = (now, (2.0 * t).mul_add(now, -before));
        }
    }
    polyreg::matrix(&numbers, t.len(), degree + 1)
}

/// The `(m, 1)` values at `new_x` of the least-squares polynomial of this degree through `train`,
/// fitted and evaluated in the Chebyshev basis on the range of `train.x`.
pub fn fit_and_predict(train: &Dataset, degree: usize, new_x: &Tensor) -> Result<Tensor> {
    let range = Interval::of(&train.x)?;
    let design = |x: &Tensor| chebyshev_features(&to_unit(x, range)?, degree);
    let weights = least_squares(&design(&train.x)?, &train.y)?;
    Ok(design(new_x)?
        .broadcast_mul(&weights.t()?)?
        .sum_keepdim(1)?)
}

/// Each column k of the `(n, p)` matrix `features` as a line over `x`, which is in rising order,
/// with `Role::numbered("column", k)`. Count from 0, and label both axes.
pub fn plot(x: &Tensor, features: &Tensor) -> Result<Figure> {
    let across = values(x)?;
    let mut figure = Figure::new("Basis").x_label("input").y_label("value");
    for (k, column) in features.t()?.to_vec2::<f64>()?.iter().enumerate().rev() {
        figure = figure.with(Series::line(Role::numbered("column", k), &across, column));
    }
    Ok(figure)
}

fn main() {}
