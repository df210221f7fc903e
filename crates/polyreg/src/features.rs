//! Feature matrices made from one input.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::fast::{min_and_max, standardise};
use crate::input::{FEATURES, Matrix, finite_column};
use crate::tensor::{into_matrix, map_rows};
use crate::trace;

/// This is far beyond what `f64` can fit. A larger degree is a mistake, and could exhaust memory.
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
    ensure_degree(degree)?;
    map_rows(&finite_column("x", x)?, degree + 1, |x, row| {
        let mut power = 1.0;
        for cell in row {
            *cell = power;
            power *= x[0];
        }
    })
}

/// The `(n, degree + 1)` matrix of Chebyshev polynomials T₀(t), T₁(t), ….
///
/// For `t` in \[−1, 1\] its columns stay unlike each other at any degree, where powers grow alike.
pub fn chebyshev(t: &Tensor, degree: usize) -> Result<Tensor> {
    trace::note("chebyshev");
    ensure_degree(degree)?;
    map_rows(&finite_column("t", t)?, degree + 1, |t, row| {
        // Tₖ₊₁ = 2t Tₖ − Tₖ₋₁, from T₀ = 1 and T₁ = t.
        let (mut current, mut next) = (1.0, t[0]);
        for cell in row {
            *cell = current;
            (current, next) = (next, 2.0 * t[0] * next - current);
        }
    })
}

pub(crate) fn ensure_degree(degree: usize) -> Result<()> {
    ensure!(
        degree <= MAX_DEGREE,
        "degree {degree} is over the limit of {MAX_DEGREE}"
    );
    Ok(())
}

/// `features` with a column of ones in front, for the intercept.
pub fn with_ones(features: &Tensor) -> Result<Tensor> {
    let n = Matrix::any(FEATURES, features)?.height;
    let ones = Tensor::ones((n, 1), features.dtype(), features.device())?;
    Ok(Tensor::cat(&[&ones, &features.contiguous()?], 1)?)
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
        let (low, high) = min_and_max(&finite_column("x", x)?.numbers);
        Ok(Self { low, high })
    }

    /// Sends `low` to −1 and `high` to 1. An interval of no width only shifts `low` to 0.
    pub fn map(&self, x: &Tensor) -> Result<Tensor> {
        trace::note("Interval::map");
        let Self { low, high } = *self;
        // Halving first avoids an overflow in `high − low`.
        let half_width = high / 2.0 - low / 2.0;
        ensure!(
            half_width.is_finite() && half_width >= 0.0,
            "an interval needs finite ends with low ≤ high, but is [{low}, {high}]"
        );
        let middle = low + half_width;
        let scale = if half_width > 0.0 { half_width } else { 1.0 };
        let x = finite_column("x", x)?;
        // Each x becomes (x − middle) / scale.
        into_matrix(standardise(&x.numbers, &[middle], &[scale]), x.height, 1)
    }
}
