//! The exact fit of one input, stable at any degree.

use std::array::from_fn;

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{
    Interval, chebyshev, features::ensure_degree, kernels::LANES, least_squares,
    table::finite_column, tensor::by_lanes, trace, values,
};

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
        ensure_degree(degree)?;
        let mut distinct = Vec::new();
        for &x in &*finite_column("x", x)? {
            if distinct.len() > degree {
                break;
            } else if !distinct.contains(&x) {
                distinct.push(x);
            }
        }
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
        let (middle, half) = self.interval.middle_and_half()?;
        let weights = values(&self.weights)?;
        // Clenshaw's rule runs the recurrence of the features backwards, and stores none of them.
        by_lanes(&finite_column("x", x)?, |x| {
            let t = x.map(|x| (x - middle) / half);
            let (mut last, mut before) = ([0.0; LANES], [0.0; LANES]);
            for weight in weights[1..].iter().rev() {
                let next = from_fn(|i| 2.0 * t[i] * last[i] + (weight - before[i]));
                (last, before) = (next, last);
            }
            from_fn(|i| t[i] * last[i] + (weights[0] - before[i]))
        })
    }

    pub fn degree(&self) -> usize {
        self.weights.elem_count() - 1
    }
}
