//! Lesson 04: divergence is not overfitting. Read `exercises/04_overfitting_sweep.md` first.

use anyhow::Result;
use figure::{Figure, Role, Series, slider};
use polyreg::{
    DATA_A, Dataset, Diagnosis, Polynomial, Recipe, gradient_descent, mse, powers, values,
};

/// For each degree, the losses of `gradient_descent` on the raw powers of x, from zero weights.
/// A run that overflows ends early, with its first loss that is not finite: keep it as it is.
pub fn descent_sweep(
    data: &Dataset,
    degrees: &[usize],
    rate: f64,
    epochs: usize,
) -> Result<Vec<Vec<f64>>> {
    // Step: one descent for each degree
    let mut curves = Vec::new();
    for &degree in degrees {
        let features = powers(&data.x, degree)?;
        curves.push(gradient_descent(&features, &data.y, rate, epochs)?.losses);
    }
    Ok(curves)
}

/// For each degree, the mean squared errors `(on train, on test)` of the exact fit to `train`.
pub fn exact_sweep(train: &Dataset, test: &Dataset, degrees: &[usize]) -> Result<Vec<(f64, f64)>> {
    // Step: one exact fit for each degree, scored twice
    let mut errors = Vec::new();
    for &degree in degrees {
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        let error = |data: &Dataset| mse(&fit.predict(&data.x)?, &data.y);
        errors.push((error(train)?, error(test)?));
    }
    Ok(errors)
}

/// The first of these that holds, where `sigma` is the standard deviation of the noise:
///
/// 1. `Diverged`: either error is NaN or infinite.
/// 2. `Underfit`: the training error is more than 2σ².
/// 3. `Overfit`: the test error is more than 2σ².
/// 4. `Good`.
pub fn diagnose(train_error: f64, test_error: f64, sigma: f64) -> Result<Diagnosis> {
    // Step: go through the four rules in order
    let limit = 2.0 * sigma * sigma;
    Ok(if !train_error.is_finite() || !test_error.is_finite() {
        Diagnosis::Diverged
    } else if train_error > limit {
        Diagnosis::Underfit
    } else if test_error > limit {
        Diagnosis::Overfit
    } else {
        Diagnosis::Good
    })
}

/// The data as points with `Role::Data`; and through the x of `grid`, one line with `Role::Truth`
/// and one for each fit, with `Role::Fit(its degree)`. Label both axes.
///
/// `grid.y` holds the true curve, and `grid.x` is in rising order.
pub fn plot(data: &Dataset, grid: &Dataset, fits: &[Polynomial]) -> Result<Figure> {
    // Step: start with the data and the truth, then add each fit
    let x = values(&grid.x)?;
    let mut figure = Figure::new("The higher the degree, the more a fit follows the noise")
        .x_label("x")
        .y_label("y")
        .y_range(-10.0, 30.0)
        .with(Series::points(
            Role::Data,
            &values(&data.x)?,
            &values(&data.y)?,
        ))
        .with(Series::line(Role::Truth, &x, &values(&grid.y)?));
    for fit in fits {
        let curve = values(&fit.predict(&grid.x)?)?;
        figure = figure.with(Series::line(Role::Fit(fit.degree()), &x, &curve));
    }
    Ok(figure)
}

const DEGREES: [usize; 4] = [1, 3, 7, 15];

fn main() -> Result<()> {
    let rate = slider("rate", 1e-6..=0.01, 0.0005);
    let n = slider("rows", 16..=150, 18);
    let seed = slider("seed", 0..=100, 42);

    divergence(rate)?;
    real_overfitting(n, seed)
}

fn divergence(rate: f64) -> Result<()> {
    println!("Gradient descent on 150 points, rate {rate}");
    let curves = descent_sweep(&DATA_A.sample(42)?, &DEGREES, rate, 1000)?;
    let mut figure = Figure::new("High degrees diverge: that is not overfitting")
        .x_label("epoch + 1")
        .y_label("mean squared error")
        .log_x()
        .log_y()
        .y_range(1.0, 1e8);
    for (degree, losses) in DEGREES.into_iter().zip(&curves) {
        let last = losses.last().unwrap_or(&f64::NAN);
        let outcome = match losses.iter().position(|loss| !loss.is_finite()) {
            Some(epoch) => format!("diverged, infinite at epoch {epoch}"),
            None if Some(last) > losses.first() => format!("diverging, loss {last:.0e}"),
            None => format!("loss {last:.2}"),
        };
        println!("  degree {degree:2}: {outcome}");
        let finite: Vec<f64> = losses.iter().copied().filter(|l| l.is_finite()).collect();
        let epochs: Vec<f64> = (1..=finite.len()).map(|epoch| epoch as f64).collect();
        let curve = Series::line(Role::Loss(degree), &epochs, &finite);
        figure = figure.with(curve.label(format!("degree {degree}: {outcome}")));
    }
    figure.save("04_divergence")
}

fn real_overfitting(n: usize, seed: u64) -> Result<()> {
    println!("Exact fits to {n} points");
    let train = Recipe { n, ..DATA_A }.sample(seed)?;
    let dense = Recipe { n: 300, ..DATA_A };
    let errors = exact_sweep(&train, &dense.sample(seed + 1)?, &DEGREES)?;
    let mut fits = Vec::new();
    for (degree, (on_train, on_test)) in DEGREES.into_iter().zip(errors) {
        let diagnosis = diagnose(on_train, on_test, DATA_A.sigma)?;
        println!("  degree {degree:2}: training {on_train:5.2}, test {on_test:6.2}: {diagnosis:?}");
        fits.push(Polynomial::fit(&train.x, &train.y, degree)?);
    }
    let grid = Recipe {
        sigma: 0.0,
        ..dense
    }
    .sample(0)?;
    plot(&train, &grid, &fits)?.save("04_overfitting")
}
