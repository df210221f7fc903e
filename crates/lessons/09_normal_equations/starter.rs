//! Lesson 09: solve for the best weights. Read `exercises/09_normal_equations.md` first.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l09_normal_equations::illustrations;
use polyreg::{Dataset, column, evaluate, linspace, powers, values};

/// A pivot counts as zero if its absolute value is at most this number times the largest absolute
/// value in the matrix.
const NEGLIGIBLE: f64 = 1e-12;

/// The `(p, p)` matrix A and the `(p, 1)` column b of the normal equations A·w = b, for the
/// `(n, p)` matrix `features`. Both are sums over the rows, with no factor such as 2/n.
pub fn normal_equations(features: &Tensor, y: &Tensor) -> Result<(Tensor, Tensor)> {
    todo!("step `normal_equations`: compute two matrix products")
}

/// The w for which `upper`·w = `b`. The square matrix `upper` is a list of rows. All the entries
/// below its diagonal are zero, and no entry on its diagonal is zero.
pub fn back_substitute(upper: &[Vec<f64>], b: &[f64]) -> Result<Vec<f64>> {
    todo!("step `back_substitute`: find one unknown from each row, starting with the last")
}

/// The `(p, 1)` solution of `a`·w = `b`, by Gaussian elimination with partial pivoting. `a` is any
/// `(p, p)` matrix, and `b` is `(p, 1)`.
///
/// Returns `Ok(None)` if `a` is singular, which means that the absolute value of a pivot is at most
/// `NEGLIGIBLE` times the largest absolute value in `a` as it was given.
pub fn solve(a: &Tensor, b: &Tensor) -> Result<Option<Tensor>> {
    todo!("step `solve`: in each column, choose a pivot and make the entries below it zero")
}

/// The data as points with `Role::Data`, and for each fit a line over the x values in the `(m, 1)`
/// tensor `grid`, with `Role::Fit(its degree)`. Label both axes.
///
/// A fit is a list of coefficients with the constant term first, and `grid` is in rising order.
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
