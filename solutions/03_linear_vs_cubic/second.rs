//! A second answer to lesson 03, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, gradient_descent, mse, powers, values};

/// The `(degree + 1, 1)` weights that gradient descent reaches on `data`, from zero.
pub fn fit(data: &Dataset, degree: usize, rate: f64, epochs: usize) -> Result<Tensor> {
    let features = powers(&data.x, degree)?;
    Ok(gradient_descent(&features, &data.y, rate, epochs)?.weights)
}

/// The `(n, 1)` values at `x` of the polynomial with these `(p, 1)` weights, for any `p`.
pub fn predict(weights: &Tensor, x: &Tensor) -> Result<Tensor> {
    let w = values(weights)?;
    let ys: Vec<f64> = values(x)?
        .into_iter()
        .map(|at| w.iter().rev().fold(0.0, |sum, c| sum * at + c))
        .collect();
    Ok(Tensor::from_vec(ys, x.shape(), x.device())?)
}

/// Fits a line and a cubic to `train`, each by itself, and returns their mean squared errors on
/// `test`: first the line's, then the cubic's.
pub fn compare(train: &Dataset, test: &Dataset, rate: f64, epochs: usize) -> Result<(f64, f64)> {
    let score = |degree| -> Result<f64> {
        let weights = fit(train, degree, rate, epochs)?;
        mse(&test.y, &predict(&weights, &test.x)?)
    };
    let cubic = score(3)?;
    Ok((score(1)?, cubic))
}

/// The data as points with `Role::Data`, and three lines: `Role::Truth`, `Role::Fit(1)` and
/// `Role::Fit(3)`. Label both axes.
///
/// Every slice has one number for each `x`, and `x` comes in no particular order. Draw each line
/// from left to right.
pub fn plot(x: &[f64], y: &[f64], truth: &[f64], line: &[f64], cubic: &[f64]) -> Result<Figure> {
    let mut figure = Figure::new("Too stiff").x_label("in").y_label("out");
    for (role, ys) in [
        (Role::Fit(3), cubic),
        (Role::Fit(1), line),
        (Role::Truth, truth),
    ] {
        let mut pairs: Vec<(f64, f64)> = x.iter().copied().zip(ys.iter().copied()).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (across, up): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
        figure = figure.with(Series::line(role, &across, &up));
    }
    Ok(figure.with(Series::points(Role::Data, x, y)))
}

fn main() {}
