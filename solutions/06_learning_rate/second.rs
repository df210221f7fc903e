//! A second answer to lesson 06, written from its page and starter alone.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{gradient_descent, symmetric_eigen};

/// For each rate, in order, the last loss that `gradient_descent` records in `epochs` epochs from
/// zero weights. A run that overflows ends early, on a loss that is not finite: keep that as it is.
///
/// `epochs` is at least 1.
pub fn sweep(features: &Tensor, y: &Tensor, rates: &[f64], epochs: usize) -> Result<Vec<f64>> {
    rates
        .iter()
        .map(|&rate| {
            gradient_descent(features, y, rate, epochs)?
                .losses
                .pop()
                .context("no epochs")
        })
        .collect()
}

/// The `(p, p)` Hessian of the mean squared error, for the `(n, p)` matrix `features`.
pub fn hessian(features: &Tensor) -> Result<Tensor> {
    let scaled = (features * (2.0 / features.dim(0)? as f64).sqrt())?;
    Ok(scaled
        .unsqueeze(2)?
        .broadcast_mul(&scaled.unsqueeze(1)?)?
        .sum(0)?)
}

/// The rate below which descent converges, and above which it diverges, on a loss with this
/// `(p, p)` Hessian.
pub fn largest_stable_rate(hessian: &Tensor) -> Result<f64> {
    let (curvatures, _) = symmetric_eigen(hessian)?;
    Ok(curvatures
        .iter()
        .map(|c| 2.0 / c.abs())
        .fold(f64::INFINITY, f64::min))
}

/// The losses against their rates, which are in rising order, as a line with
/// `Role::TrainingError`; and a vertical line at `limit`, with `Role::named("limit")`. Both axes
/// are logarithmic. Label them.
pub fn plot(rates: &[f64], losses: &[f64], limit: f64) -> Result<Figure> {
    let (across, up): (Vec<f64>, Vec<f64>) = rates
        .iter()
        .zip(losses)
        .filter(|(_, loss)| loss.is_finite())
        .unzip();
    Ok(Figure::new("The cliff")
        .log_y()
        .log_x()
        .x_label("η")
        .y_label("last loss")
        .with(Series::vertical(Role::named("limit"), limit).colour(200, 0, 0))
        .with(Series::line(Role::TrainingError, &across, &up).with_dots()))
}

fn main() {}
