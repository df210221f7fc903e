//! A second answer to lesson 01, written from its page and starter alone.

use anyhow::Result;
use candle_core::{Device, Tensor};
use figure::{Figure, Role, Series};
use polyreg::{Rng, values};
use rand_distr::{Distribution, Normal};

/// `n` evenly spaced numbers as an `(n, 1)` tensor of `f64`. The first is `start` and the last is
/// `end`. `n` is at least 2.
pub fn grid(start: f64, end: f64, n: usize) -> Result<Tensor> {
    let last = (n - 1) as f64;
    let xs: Vec<f64> = (0..n)
        .map(|i| {
            let t = i as f64 / last;
            start * (1.0 - t) + end * t
        })
        .collect();
    Ok(Tensor::from_vec(xs, (n, 1), &Device::Cpu)?)
}

/// The polynomial at each row of the `(n, 1)` tensor `x`, as an `(n, 1)` tensor.
/// `coefficients[k]` multiplies x to the power k, and there can be any number of them.
pub fn true_curve(coefficients: &[f64], x: &Tensor) -> Result<Tensor> {
    let mut sum = x.zeros_like()?;
    for &c in coefficients.iter().rev() {
        sum = ((&sum * x)? + c)?;
    }
    Ok(sum)
}

/// The true curve at `x` plus Gaussian noise of standard deviation `sigma`, as an `(n, 1)` tensor.
/// Draw one number from `rng` for each row, from the top row down.
pub fn observe(coefficients: &[f64], x: &Tensor, sigma: f64, rng: &mut Rng) -> Result<Tensor> {
    let unit = Normal::new(0.0, 1.0)?;
    let mut ys = values(&true_curve(coefficients, x)?)?;
    for y in &mut ys {
        let draw: f64 = unit.sample(rng);
        *y += sigma * draw;
    }
    Ok(Tensor::from_vec(ys, (x.dim(0)?, 1), &Device::Cpu)?)
}

/// The observations as points with `Role::Data`, and the true curve as a line with `Role::Truth`.
/// Label both axes.
pub fn plot(x: &[f64], y: &[f64], truth: &[f64]) -> Result<Figure> {
    Ok(Figure::new("Hidden curve")
        .with(Series::line(Role::Truth, x, truth).label("nature"))
        .with(Series::points(Role::Data, x, y).label("seen"))
        .y_label("output")
        .x_label("input"))
}

fn main() {}
