//! Lesson 09: solve for the best weights. Read `exercises/09_normal_equations.md` first.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l09_normal_equations::illustrations;
use polyreg::{Dataset, column, evaluate, linspace, powers, values};

/// A pivot counts as zero if its size is at most this times that of the matrix's largest entry.
const NEGLIGIBLE: f64 = 1e-12;

/// The `(p, p)` matrix A and the `(p, 1)` column b of the normal equations A·w = b, for the
/// `(n, p)` matrix `features`. Both are plain sums over the rows, with no factor in front.
pub fn normal_equations(features: &Tensor, y: &Tensor) -> Result<(Tensor, Tensor)> {
    todo!("step `normal_equations`: two matrix products")
}

/// The w for which `upper`·w = `b`. The square matrix `upper` is a list of rows, with zeros below
/// its diagonal and none on it.
pub fn back_substitute(upper: &[Vec<f64>], b: &[f64]) -> Result<Vec<f64>> {
    todo!("step `back_substitute`: from the last row up, each row gives one more unknown")
}

/// The `(p, 1)` solution of `a`·w = `b`, by Gaussian elimination with partial pivoting. `a` is any
/// `(p, p)` matrix, and `b` is `(p, 1)`.
///
/// `Ok(None)` if `a` is singular: that is, if the absolute value of a pivot is at most
/// `NEGLIGIBLE` times the largest absolute value in `a` as it was given.
pub fn solve(a: &Tensor, b: &Tensor) -> Result<Option<Tensor>> {
    todo!("step `solve`: for each column, choose a pivot, swap it up and clear what is below it")
}

/// The data as points with `Role::Data`; and for each fit, a line through the x of the `(m, 1)`
/// tensor `grid`, with `Role::Fit(its degree)`. Label both axes.
///
/// A fit is a list of coefficients, constant first, and `grid` is in rising order.
pub fn plot(data: &Dataset, grid: &Tensor, fits: &[Vec<f64>]) -> Result<Figure> {
    todo!("step `plot`: start with the data, then add each polynomial")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/09_normal_equations/illustrations.rs`.

fn main() -> Result<()> {
    let degree = slider("degree", 0..=6, 3);
    // The first plot fits six points. This slider moves the third point up and down.
    let height = slider("height", -5.0..=15.0, 6.0);
    // The second plot shows four cubics that fit equally well. This slider is w₃ of the last one.
    let spare = slider("spare", -10..=10, 3);

    // The best weights, or `None` if no single set of weights is best.
    let fit = |features: &Tensor, y: &Tensor| {
        let (a, b) = normal_equations(features, y)?;
        solve(&a, &b)
    };
    let data = illustrations::six_points(height)?;
    let mut fits = Vec::new();
    for degree in [1, degree, 5] {
        let weights = fit(&powers(&data.x, degree)?, &data.y)?;
        illustrations::print_loss(&data, degree, weights.as_ref())?;
        if let Some(weights) = weights {
            fits.push(values(&weights)?);
        }
    }
    let mut figure = plot(&data, &linspace(-2.1, 2.1, 120)?, &fits)?;
    figure.title = "Degree 5 passes through all six points".into();
    figure.save("09_exact")?;

    illustrations::too_few_distinct_x(&fit, plot, f64::from(spare))?;
    illustrations::against_descent(&fit)
}
