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
    // Step: compute two matrix products
    let transposed = features.t()?;
    Ok((transposed.matmul(features)?, transposed.matmul(y)?))
}

/// The w for which `upper`·w = `b`. The square matrix `upper` is a list of rows. All the entries
/// below its diagonal are zero, and no entry on its diagonal is zero.
pub fn back_substitute(upper: &[Vec<f64>], b: &[f64]) -> Result<Vec<f64>> {
    // Step: find one unknown from each row, starting with the last
    let p = b.len();
    let mut w = b.to_vec();
    for i in (0..p).rev() {
        let known: f64 = (i + 1..p).map(|j| upper[i][j] * w[j]).sum();
        w[i] = (b[i] - known) / upper[i][i];
    }
    Ok(w)
}

/// The `(p, 1)` solution of `a`·w = `b`, by Gaussian elimination with partial pivoting. `a` is any
/// `(p, p)` matrix, and `b` is `(p, 1)`.
///
/// Returns `Ok(None)` if `a` is singular, which means that the absolute value of a pivot is at most
/// `NEGLIGIBLE` times the largest absolute value in `a` as it was given.
pub fn solve(a: &Tensor, b: &Tensor) -> Result<Option<Tensor>> {
    // Step: in each column, choose a pivot and make the entries below it zero
    let largest = a.abs()?.max_all()?.to_scalar::<f64>()?;
    let (mut a, mut b) = (a.to_vec2::<f64>()?, values(b)?);
    let p = b.len();
    for k in 0..p {
        let size = |i: usize| a[i][k].abs();
        let best = (k..p).max_by(|&i, &j| size(i).total_cmp(&size(j)));
        let best = best.context("no rows")?;
        if size(best) <= NEGLIGIBLE * largest {
            return Ok(None);
        }
        a.swap(k, best);
        b.swap(k, best);
        let pivot_row = a[k].clone();
        for i in k + 1..p {
            let factor = a[i][k] / pivot_row[k];
            for (entry, above) in a[i].iter_mut().zip(&pivot_row) {
                *entry -= factor * above;
            }
            b[i] -= factor * b[k];
        }
    }
    Ok(Some(column(&back_substitute(&a, &b)?)?))
}

/// The data as points with `Role::Data`, and for each fit a line over the x values in the `(m, 1)`
/// tensor `grid`, with `Role::Fit(its degree)`. Label both axes.
///
/// A fit is a list of coefficients with the constant term first, and `grid` is in rising order.
pub fn plot(data: &Dataset, grid: &Tensor, fits: &[Vec<f64>]) -> Result<Figure> {
    // Step: start with the data, then add each polynomial
    let points = Series::points(Role::Data, &values(&data.x)?, &values(&data.y)?);
    let mut figure = Figure::new("Exact fits").x_label("x").y_label("y");
    for fit in fits {
        let curve = values(&evaluate(fit, grid)?)?;
        let role = Role::Fit(fit.len() - 1);
        figure = figure.with(Series::line(role, &values(grid)?, &curve));
    }
    Ok(figure.with(points.colour(0, 0, 0)))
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
