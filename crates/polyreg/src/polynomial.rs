//! The exact fit of one input, stable at any degree.

use anyhow::{Result, bail};
use candle_core::Tensor;

use crate::fast::{Numbers, chebyshev_sum};
use crate::features::{Interval, chebyshev, ensure_degree};
use crate::{input::finite_column, least_squares, tensor::into_matrix, trace, values};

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
    weights: Vec<f64>,
}

impl Polynomial {
    /// The best polynomial of this degree. It takes at least `degree + 1` distinct `x`.
    pub fn fit(x: &Tensor, y: &Tensor, degree: usize) -> Result<Self> {
        trace::note("Polynomial::fit");
        ensure_degree(degree)?;
        ensure_enough_distinct(&finite_column("x", x)?.numbers, degree)?;
        let interval = Interval::of(x)?;
        let features = chebyshev(&interval.map(x)?, degree)?;
        let weights = values(&least_squares(&features, y)?)?;
        Ok(Self { interval, weights })
    }

    /// The `(n, 1)` values at `x`.
    pub fn predict(&self, x: &Tensor) -> Result<Tensor> {
        let t = self.interval.map(x)?;
        // This is `chebyshev(&t, degree)?.matmul(&weights)`, without storing the features.
        let y = chebyshev_sum(&Numbers::of(&t)?, &self.weights);
        into_matrix(y, t.dim(0)?, 1)
    }

    pub fn degree(&self) -> usize {
        self.weights.len() - 1
    }
}

fn ensure_enough_distinct(x: &[f64], degree: usize) -> Result<()> {
    let mut distinct = Vec::new();
    for x in x {
        if !distinct.contains(x) {
            distinct.push(*x);
        }
        if distinct.len() > degree {
            return Ok(());
        }
    }
    let count = distinct.len();
    bail!("degree {degree} needs more than {degree} distinct x, but there are {count}")
}
