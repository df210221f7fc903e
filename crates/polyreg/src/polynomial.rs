//! The exact fit of one input, stable at any degree.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{Interval, chebyshev, least_squares, tensor::finite_column, trace};

/// A least-squares polynomial.
///
/// It is kept in the Chebyshev basis that it was fitted in: at high degree, coefficients of plain
/// powers rounded to `f64` no longer describe the same curve.
///
/// ```
/// use polyreg::{Polynomial, linspace, mse};
///
/// let x = linspace(0.5, 2.0, 40)?;
/// let fit = Polynomial::fit(&x, &x.sin()?, 25)?;
/// assert!(mse(&fit.predict(&x)?, &x.sin()?)? < 1e-28);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct Polynomial {
    interval: Interval,
    weights: Tensor,
}

impl Polynomial {
    /// The best polynomial of this degree. It takes at least `degree + 1` distinct `x`.
    pub fn fit(x: &Tensor, y: &Tensor, degree: usize) -> Result<Self> {
        trace::note("Polynomial::fit");
        let mut distinct = finite_column("x", x)?;
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        ensure!(
            distinct.len() > degree,
            "degree {degree} needs more than {degree} distinct x, but there are {}",
            distinct.len()
        );
        let interval = Interval::of(x)?;
        let weights = least_squares(&chebyshev(&interval.map(x)?, degree)?, y)?;
        Ok(Self { interval, weights })
    }

    /// The `(n, 1)` values at `x`.
    pub fn predict(&self, x: &Tensor) -> Result<Tensor> {
        let features = chebyshev(&self.interval.map(x)?, self.degree())?;
        Ok(features.matmul(&self.weights)?)
    }

    pub fn degree(&self) -> usize {
        self.weights.elem_count() - 1
    }
}
