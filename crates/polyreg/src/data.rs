//! Data with a known truth, and ways to divide it.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::fast::{collect, map_blocks};
use crate::{add_noise, input::finite_column, rng, take_rows, tensor::into_matrix, trace};

/// The data of the exercises: y = 4 − 0.7x + 1.2x² − 0.5x³.
pub const DATA_A: Recipe = Recipe {
    coefficients: &[4.0, -0.7, 1.2, -0.5],
    start: -2.5,
    end: 2.5,
    n: 150,
    sigma: 1.2,
};

/// The data of the example programs: y = 2 + 0.5x − x² + 0.4x³.
pub const DATA_B: Recipe = Recipe {
    coefficients: &[2.0, 0.5, -1.0, 0.4],
    start: -3.0,
    end: 3.0,
    n: 120,
    sigma: 2.0,
};

/// A quintic on a narrow range: y = −59 + 292x − 548x² + 501x³ − 220x⁴ + 37x⁵.
///
/// Degree 1 underfits it, degree 5 fits it well and degree 25 overfits it.
pub const DATA_C: Recipe = Recipe {
    coefficients: &[-59.0, 292.0, -548.0, 501.0, -220.0, 37.0],
    start: 0.5,
    end: 2.0,
    n: 50,
    sigma: 0.3,
};

/// How to make data: a polynomial at `n` evenly spaced x, plus Gaussian noise.
///
/// ```
/// use polyreg::{DATA_A, Recipe, values};
///
/// let clean = Recipe { n: 3, sigma: 0.0, ..DATA_A }.sample(1)?;
/// assert_eq!(values(&clean.x)?, [-2.5, 0.0, 2.5]);
/// assert_eq!(values(&clean.y)?[1], 4.0);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// From the constant term upward.
    pub coefficients: &'static [f64],
    pub start: f64,
    pub end: f64,
    pub n: usize,
    /// The standard deviation of the noise.
    pub sigma: f64,
}

impl Recipe {
    /// One data set. The same seed gives the same noise.
    pub fn sample(&self, seed: u64) -> Result<Dataset> {
        let x = linspace(self.start, self.end, self.n)?;
        let y = add_noise(&self.truth(&x)?, self.sigma, &mut rng(seed))?;
        Ok(Dataset { x, y })
    }

    /// The curve without noise, at any `x`.
    pub fn truth(&self, x: &Tensor) -> Result<Tensor> {
        evaluate(self.coefficients, x)
    }
}

/// Inputs, and the `(n, 1)` targets observed at them.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub x: Tensor,
    pub y: Tensor,
}

impl Dataset {
    /// The rows with these indices, in this order.
    pub fn take(&self, indices: &[usize]) -> Result<Self> {
        Ok(Self {
            x: take_rows(&self.x, indices)?,
            y: take_rows(&self.y, indices)?,
        })
    }
}

/// `n` evenly spaced numbers as an `(n, 1)` tensor. Both ends are included, so `n` is at least 2.
pub fn linspace(start: f64, end: f64, n: usize) -> Result<Tensor> {
    trace::note("linspace");
    ensure!(n >= 2, "a grid needs at least 2 points, but n is {n}");
    let step = (end - start) / (n - 1) as f64;
    ensure!(
        step.is_finite(),
        "a grid needs a finite width, but runs from {start:?} to {end:?}"
    );
    let mut x = collect((0..n).map(|i| start + i as f64 * step));
    // Rounding could otherwise miss the end.
    x[n - 1] = end;
    into_matrix(x, n, 1)
}

/// The polynomial with these coefficients, constant first, at each row of `x`.
///
/// ```
/// use polyreg::{column, evaluate, values};
///
/// assert_eq!(values(&evaluate(&[1.0, 0.0, 2.0], &column(&[-3.0])?)?)?, [19.0]);
/// # anyhow::Ok(())
/// ```
pub fn evaluate(coefficients: &[f64], x: &Tensor) -> Result<Tensor> {
    trace::note("evaluate");
    ensure!(!coefficients.is_empty(), "there are no coefficients");
    let x = finite_column("x", x)?;
    // Horner's rule: a + bx + cx² is (cx + b)x + a.
    let y = map_blocks((&x.numbers, 1), 1, |x, y| {
        for coefficient in coefficients.iter().rev() {
            for (y, x) in y.iter_mut().zip(x) {
                *y = *y * x + coefficient;
            }
        }
    });
    into_matrix(y, x.height, 1)
}

/// Cuts `order` into `k` consecutive folds. The first `order.len() % k` get one more row.
///
/// ```
/// assert_eq!(polyreg::folds(&[4, 0, 3, 1, 2], 2)?, [vec![4, 0, 3], vec![1, 2]]);
/// # anyhow::Ok(())
/// ```
pub fn folds(order: &[usize], k: usize) -> Result<Vec<Vec<usize>>> {
    trace::note("folds");
    let n = order.len();
    ensure!(k >= 2, "there must be at least 2 folds, but k is {k}");
    ensure!(k <= n, "{n} rows cannot make {k} folds");
    let start = |fold: usize| fold * (n / k) + fold.min(n % k);
    Ok((0..k)
        .map(|i| order[start(i)..start(i + 1)].to_vec())
        .collect())
}
