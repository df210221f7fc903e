//! Feature matrices made from one input.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{
    column, matrix,
    tensor::{Table, finite_column},
    trace,
};

/// Far beyond what f64 can fit. A larger degree is a slip, and would exhaust memory.
const MAX_DEGREE: usize = 1000;

/// The `(n, degree + 1)` matrix with columns 1, x, x², ….
///
/// ```
/// use polyreg::{column, powers, values};
///
/// assert_eq!(values(&powers(&column(&[-2.0])?, 3)?)?, [1.0, -2.0, 4.0, -8.0]);
/// # anyhow::Ok(())
/// ```
pub fn powers(x: &Tensor, degree: usize) -> Result<Tensor> {
    trace::note("powers");
    by_recurrence(x, degree, |x, last, _| x * last)
}

/// The `(n, degree + 1)` matrix of Chebyshev polynomials T₀(t), T₁(t), ….
///
/// For `t` in \[−1, 1\] its columns stay unlike each other at any degree, where powers grow alike.
pub fn chebyshev(t: &Tensor, degree: usize) -> Result<Tensor> {
    trace::note("chebyshev");
    by_recurrence(t, degree, |t, last, before| 2.0 * t * last - before)
}

/// Columns 1, x, and then `next(x, last column, the one before)`.
fn by_recurrence(x: &Tensor, degree: usize, next: fn(f64, f64, f64) -> f64) -> Result<Tensor> {
    ensure!(
        degree <= MAX_DEGREE,
        "degree {degree} is over the limit of {MAX_DEGREE}"
    );
    let x = finite_column("x", x)?;
    let mut numbers = Vec::with_capacity(x.len() * (degree + 1));
    for &x in &x {
        let (mut current, mut following) = (1.0, x);
        for _ in 0..=degree {
            numbers.push(current);
            (current, following) = (following, next(x, following, current));
        }
    }
    matrix(&numbers, x.len(), degree + 1)
}

/// `features` with a column of ones in front, for the intercept.
pub fn with_ones(features: &Tensor) -> Result<Tensor> {
    let ones = column(&vec![1.0; Table::any("the feature matrix", features)?.rows])?;
    Ok(Tensor::cat(&[&ones, features], 1)?.contiguous()?)
}

/// The range of the training inputs, kept so that new inputs are mapped in the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// From the smallest `x` to the largest.
    pub fn of(x: &Tensor) -> Result<Self> {
        trace::note("Interval::of");
        let x = finite_column("x", x)?;
        Ok(Self {
            low: x.iter().copied().fold(f64::INFINITY, f64::min),
            high: x.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        })
    }

    /// Sends `low` to −1 and `high` to 1. An interval of no width only shifts `low` to 0.
    pub fn map(&self, x: &Tensor) -> Result<Tensor> {
        trace::note("Interval::map");
        let Self { low, high } = *self;
        let half = high / 2.0 - low / 2.0;
        ensure!(
            half.is_finite() && half >= 0.0,
            "[{low}, {high}] is no interval"
        );
        let (middle, half) = (low + half, if half > 0.0 { half } else { 1.0 });
        let x = finite_column("x", x)?;
        column(&x.iter().map(|x| (x - middle) / half).collect::<Vec<_>>())
    }
}
