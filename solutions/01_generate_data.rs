//! Lesson 01: make data whose true curve you know. Read `exercises/01_generate_data.md` first.

use anyhow::Result;
use candle_core::{Device, Tensor};
use figure::{Figure, Role, Series, slider};
use polyreg::{Rng, values};
use rand_distr::{Distribution, Normal};

/// `n` evenly spaced numbers as an `(n, 1)` tensor of `f64`. The first is `start` and the last is
/// `end`. `n` is at least 2.
pub fn grid(start: f64, end: f64, n: usize) -> Result<Tensor> {
    // Step: collect the numbers in a Vec, then make it a tensor
    let gap = (end - start) / (n - 1) as f64;
    let x: Vec<f64> = (0..n).map(|i| start + i as f64 * gap).collect();
    Ok(Tensor::from_vec(x, (n, 1), &Device::Cpu)?)
}

/// The polynomial at each row of the `(n, 1)` tensor `x`, as an `(n, 1)` tensor.
/// `coefficients[k]` multiplies x to the power k, and there can be any number of them.
pub fn true_curve(coefficients: &[f64], x: &Tensor) -> Result<Tensor> {
    // Step: add up one term for each coefficient
    let mut y = x.zeros_like()?;
    for (k, &coefficient) in coefficients.iter().enumerate() {
        y = (y + (x.powf(k as f64)? * coefficient)?)?;
    }
    Ok(y)
}

/// The true curve at `x` plus Gaussian noise of standard deviation `sigma`, as an `(n, 1)` tensor.
/// Draw one number from `rng` for each row, from the first row to the last.
pub fn observe(coefficients: &[f64], x: &Tensor, sigma: f64, rng: &mut Rng) -> Result<Tensor> {
    // Step: draw the noise, and add it to the true curve
    let n = x.dim(0)?;
    let normal = Normal::new(0.0, sigma)?;
    let noise: Vec<f64> = (0..n).map(|_| normal.sample(rng)).collect();
    let noise = Tensor::from_vec(noise, (n, 1), &Device::Cpu)?;
    Ok((true_curve(coefficients, x)? + noise)?)
}

/// The observations as points with `Role::Data`, and the true curve as a line with `Role::Truth`.
/// Label both axes.
pub fn plot(x: &[f64], y: &[f64], truth: &[f64]) -> Result<Figure> {
    // Step: make a figure with two series
    Ok(Figure::new("Noisy observations of a cubic")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, x, y))
        .with(Series::line(Role::Truth, x, truth)))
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
