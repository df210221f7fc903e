//! Lesson 01: make data whose true curve you know. Read `exercises/01_generate_data.md` first.

use anyhow::Result;
use candle_core::{Device, Tensor};
use figure::{Figure, Role, Series, slider};
use polyreg::{Rng, values};
use rand_distr::{Distribution, Normal};

/// `n` evenly spaced numbers as an `(n, 1)` tensor of `f64`. The first is `start` and the last is
/// `end`. `n` is at least 2.
pub fn grid(start: f64, end: f64, n: usize) -> Result<Tensor> {
    todo!("step `grid`: collect the numbers in a Vec, then make it a tensor")
}

/// The polynomial at each row of the `(n, 1)` tensor `x`, as an `(n, 1)` tensor.
/// `coefficients[k]` multiplies x to the power k, and there can be any number of them.
pub fn true_curve(coefficients: &[f64], x: &Tensor) -> Result<Tensor> {
    todo!("step `true_curve`: add up one term for each coefficient")
}

/// The true curve at `x` plus Gaussian noise of standard deviation `sigma`, as an `(n, 1)` tensor.
/// Draw one number from `rng` for each row, from the first row to the last.
pub fn observe(coefficients: &[f64], x: &Tensor, sigma: f64, rng: &mut Rng) -> Result<Tensor> {
    todo!("step `observe`: draw the noise, and add it to the true curve")
}

/// The observations as points with `Role::Data`, and the true curve as a line with `Role::Truth`.
/// Label both axes.
pub fn plot(x: &[f64], y: &[f64], truth: &[f64]) -> Result<Figure> {
    todo!("step `plot`: make a figure with two series")
}

// The steps end here. `main` runs them, and you may change it as you like.

fn main() -> Result<()> {
    let sigma = slider("noise", 0.2..=10.0, 1.2);
    let n = slider("rows", 5..=600, 150);
    let seed = slider("seed", 0..=100, 42);

    // Data A: y = 4 − 0.7x + 1.2x² − 0.5x³
    let coefficients = [4.0, -0.7, 1.2, -0.5];
    let x = grid(-2.5, 2.5, n)?;
    let truth = true_curve(&coefficients, &x)?;
    let y = observe(&coefficients, &x, sigma, &mut polyreg::rng(seed))?;

    let spread = polyreg::mse(&truth, &y)?.sqrt();
    println!(
        "{} points; their noise has standard deviation {spread:.3}",
        x.dim(0)?
    );
    plot(&values(&x)?, &values(&y)?, &values(&truth)?)?.save("01_data")
}
