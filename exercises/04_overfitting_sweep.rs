//! Lesson 04: divergence is not overfitting. Read `exercises/04_overfitting_sweep.md` first.

use anyhow::Result;
use figure::{Figure, Role, Series, slider};
use lessons::l04_overfitting_sweep::illustrations;
use polyreg::{
    DATA_A, Dataset, Diagnosis, Polynomial, Recipe, gradient_descent, linspace, mse, powers, values,
};

/// For each degree, the losses of `gradient_descent` on the raw powers of x, from zero weights.
/// A descent ends early at its first loss that is not finite. Return its losses unchanged.
pub fn descent_sweep(
    data: &Dataset,
    degrees: &[usize],
    rate: f64,
    epochs: usize,
) -> Result<Vec<Vec<f64>>> {
    todo!("step `descent_sweep`: run one descent for each degree")
}

/// For each degree, the mean squared errors `(on train, on test)` of the exact fit to `train`.
pub fn exact_sweep(train: &Dataset, test: &Dataset, degrees: &[usize]) -> Result<Vec<(f64, f64)>> {
    todo!("step `exact_sweep`: make one exact fit for each degree, and measure both errors")
}

/// The diagnosis of a fit that is not undertrained. `sigma` is the standard deviation of the noise.
/// Returns the first of these whose condition is true:
///
/// 1. `Diverged`: either error is NaN or infinite.
/// 2. `Underfit`: the training error is more than 2σ².
/// 3. `Overfit`: the test error is more than 2σ².
/// 4. `Good`.
pub fn diagnose(train_error: f64, test_error: f64, sigma: f64) -> Result<Diagnosis> {
    todo!("step `diagnose`: test the four rules in order")
}

/// The data as points with `Role::Data`, and lines over the x values of `grid`: one line with
/// `Role::Truth`, and one line for each fit with `Role::Fit(its degree)`. Label both axes.
///
/// `grid.y` holds the true curve, and `grid.x` is in rising order.
pub fn plot(data: &Dataset, grid: &Dataset, fits: &[Polynomial]) -> Result<Figure> {
    todo!("step `plot`: start with the data and the true curve, then add each fit")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/04_overfitting_sweep/illustrations.rs`.

fn main() -> Result<()> {
    let rate = slider("rate", 1e-6..=0.01, 0.0005);
    let n = slider("rows", 16..=150, 18);
    let seed = slider("seed", 0..=100, 42);

    let degrees = [1, 3, 7, 15];
    let curves = descent_sweep(&DATA_A.sample(42)?, &degrees, rate, 1000)?;
    illustrations::divergence(&degrees, &curves, rate)?;

    println!("Exact fits to {n} points");
    let train = Recipe { n, ..DATA_A }.sample(seed)?;
    let dense = Recipe { n: 300, ..DATA_A };
    let errors = exact_sweep(&train, &dense.sample(seed + 1)?, &degrees)?;
    let mut fits = Vec::new();
    for (degree, (on_train, on_test)) in degrees.into_iter().zip(errors) {
        let diagnosis = diagnose(on_train, on_test, DATA_A.sigma)?;
        println!("  degree {degree:2}: training {on_train:5.2}, test {on_test:6.2}: {diagnosis:?}");
        fits.push(Polynomial::fit(&train.x, &train.y, degree)?);
    }
    let x = linspace(DATA_A.start, DATA_A.end, 300)?;
    let y = DATA_A.truth(&x)?;
    plot(&train, &Dataset { x, y }, &fits)?.save("04_overfitting")
}
