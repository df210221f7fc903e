//! Lesson 09: solve for the best weights. Read `exercises/09_normal_equations.md` first.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{
    DATA_A, Dataset, Recipe, Scaler, column, curvatures, evaluate, gradient_descent_from, linspace,
    mse, powers, values, with_ones,
};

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

/// The best weights, or `None` if no single set is best.
fn fit(features: &Tensor, y: &Tensor) -> Result<Option<Tensor>> {
    let (a, b) = normal_equations(features, y)?;
    solve(&a, &b)
}

fn main() -> Result<()> {
    let degree = slider("degree", 0..=6, 3);
    // The y of the third of the six points, and w₃ of the last of the four cubics.
    let height = slider("height", -5.0..=15.0, 6.0);
    let spare = slider("spare", -10..=10, 3);

    through_every_point(degree, height)?;
    too_few_distinct_x(f64::from(spare))?;
    against_descent()
}

fn through_every_point(degree: usize, height: f64) -> Result<()> {
    let data = Dataset {
        x: column(&[-2.0, -1.3, -0.4, 0.5, 1.2, 2.0])?,
        y: column(&[9.0, 4.0, height, 5.0, 1.0, 3.0])?,
    };
    let mut fits = Vec::new();
    for degree in [1, degree, 5] {
        let features = powers(&data.x, degree)?;
        let Some(weights) = fit(&features, &data.y)? else {
            println!("six points, degree {degree}: singular");
            continue;
        };
        let loss = mse(&features.matmul(&weights)?, &data.y)?;
        println!("six points, degree {degree}: loss {loss:.4}");
        fits.push(values(&weights)?);
    }
    let mut figure = plot(&data, &linspace(-2.1, 2.1, 120)?, &fits)?;
    figure.title = "Degree 5 passes through all six points".into();
    figure.save("09_exact")
}

fn too_few_distinct_x(spare: f64) -> Result<()> {
    let data = Dataset {
        x: column(&[-1.0, -1.0, 0.0, 0.0, 2.0, 2.0])?,
        y: column(&[6.0, 8.0, 3.0, 5.0, 4.0, 6.0])?,
    };
    match fit(&powers(&data.x, 3)?, &data.y)? {
        Some(weights) => println!("three distinct x, degree 3: {:?}", values(&weights)?),
        None => println!("three distinct x, degree 3: singular"),
    }
    let w = values(&fit(&powers(&data.x, 2)?, &data.y)?.context("singular")?)?;
    let mut cubics = Vec::new();
    for c in [-2.0, 0.0, 1.0, spare] {
        // The best parabola plus c·(x + 1)·x·(x − 2), which is zero at every x of the data.
        let cubic = vec![w[0], w[1] - 2.0 * c, w[2] - c, c];
        let loss = mse(&evaluate(&cubic, &data.x)?, &data.y)?;
        println!("  {cubic:5.2?} has loss {loss:.4}");
        cubics.push(cubic);
    }
    let mut figure = plot(&data, &linspace(-1.4, 2.3, 90)?, &cubics)?;
    figure.title = "Three distinct x: all these cubics have the least loss".into();
    let curves = figure.series.iter_mut().filter(|s| s.role == Role::Fit(3));
    for (curve, cubic) in curves.zip(&cubics) {
        curve.label = format!("w₃ = {}", cubic[3]);
    }
    figure.save("09_singular")
}

fn against_descent() -> Result<()> {
    let degrees: Vec<f64> = (1..=6).map(f64::from).collect();
    let mut figure = Figure::new("Descent falls behind as the degree grows")
        .x_label("degree")
        .y_label("multiplications")
        .log_y();
    for (n, (red, green, blue)) in [(20, (0, 114, 178)), (200, (213, 94, 0))] {
        let (mut descent, mut exact) = (Vec::new(), Vec::new());
        for degree in 1..=degrees.len() {
            let (p, epochs) = (degree + 1, epochs_needed(n, degree)?);
            println!("{n} points, degree {degree}: descent needs {epochs} epochs");
            descent.push((2 * n * p * epochs) as f64);
            exact.push((n * p * (p + 1) + p * p * p / 3) as f64);
        }
        let line = |name, work: &[f64]| {
            let line = Series::line(Role::numbered(name, n), &degrees, work);
            line.with_dots().colour(red, green, blue)
        };
        figure = figure
            .with(line("descent, n =", &descent).dashed())
            .with(line("exact, n =", &exact));
    }
    figure.save("09_work")
}

/// How long descent takes to come within a millionth of the least loss, on standardised powers of
/// Data A and at half its largest stable rate.
fn epochs_needed(n: usize, degree: usize) -> Result<usize> {
    const STRETCH: usize = 200;
    let data = Recipe { n, ..DATA_A }.sample(42)?;
    let columns = powers(&data.x, degree)?.narrow(1, 1, degree)?;
    let features = with_ones(&Scaler::fit(&columns)?.apply(&columns)?)?;
    let best = fit(&features, &data.y)?.context("singular")?;
    let goal = mse(&features.matmul(&best)?, &data.y)? + 1e-6;
    let (rate, mut weights) = (1.0 / curvatures(&features)?[0], best.zeros_like()?);
    for done in (0..200_000).step_by(STRETCH) {
        let descent = gradient_descent_from(&weights, &features, &data.y, rate, STRETCH)?;
        if let Some(epoch) = descent.losses.iter().position(|&loss| loss < goal) {
            return Ok(done + epoch);
        }
        weights = descent.weights;
    }
    anyhow::bail!("descent is still under way at degree {degree}")
}
