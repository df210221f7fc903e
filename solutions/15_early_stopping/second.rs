//! A second answer to lesson 15, written from its page and starter alone.

use anyhow::{Context, Result};
use candle_core::{Device, Tensor, Var};
use figure::{Figure, Role, Series};
use polyreg::{Dataset, mse, values};

/// If `loss` is strictly below `lowest`, the numbers that `weights` holds now, and else `None`.
///
/// Training goes on after this call, and must not change what you return.
pub fn checkpoint(weights: &Var, loss: f64, lowest: f64) -> Result<Option<Tensor>> {
    if loss < lowest {
        let numbers = values(weights)?;
        return Ok(Some(Tensor::from_vec(
            numbers,
            weights.shape(),
            &Device::Cpu,
        )?));
    }
    Ok(None)
}

/// Gradient descent on `training`, from the `(p, 1)` numbers in `weights`. In both data sets, `x`
/// is already the feature matrix.
///
/// Each epoch records the loss on `validation` *before* its update. Training stops when the last
/// `patience` (1 or more) losses have all failed to be a new lowest, or after `epochs` losses.
///
/// Returns those losses. However it stops, it leaves in `weights` the ones with the lowest of them.
pub fn train(
    weights: &Var,
    training: &Dataset,
    validation: &Dataset,
    rate: f64,
    epochs: usize,
    patience: usize,
) -> Result<Vec<f64>> {
    let mut history = Vec::new();
    let mut saved = weights.copy()?;
    let (mut lowest, mut best_len) = (f64::INFINITY, 0);
    let step = 2.0 * rate / training.y.dim(0)? as f64;
    while history.len() < epochs {
        let loss = mse(&validation.x.matmul(weights)?, &validation.y)?;
        history.push(loss);
        if let Some(better) = checkpoint(weights, loss, lowest)? {
            (saved, lowest, best_len) = (better, loss, history.len());
        }
        if history.len() - best_len >= patience {
            break;
        }
        let residual = (training.x.matmul(weights)? - &training.y)?;
        let change = (training.x.t()?.matmul(&residual)? * step)?;
        weights.set(&weights.sub(&change)?)?;
    }
    weights.set(&saved)?;
    Ok(history)
}

/// The epoch, from 0, at which the losses lie farthest below the straight line from the first to
/// the last, on linear axes. In a tie it is the earliest. At least one lies below that line.
pub fn elbow(losses: &[f64]) -> Result<usize> {
    let first = *losses.first().context("no losses")?;
    let end = losses.len() - 1;
    let mut best = (0, 0.0);
    for (t, loss) in losses.iter().enumerate() {
        let share = t as f64 / end as f64;
        let gap = (1.0 - share) * first + share * losses[end] - loss;
        if gap > best.1 {
            best = (t, gap);
        }
    }
    Ok(best.0)
}

/// Both losses against epoch + 1, as lines with `Role::TrainingError` and `Role::ValidationError`,
/// and a vertical line with `Role::named("best epoch")` at `best` + 1. The two lists are equally
/// long. The x axis is logarithmic, and the y axis linear. Label both.
pub fn plot(training: &[f64], validation: &[f64], best: usize) -> Result<Figure> {
    let at: Vec<f64> = (1..=training.len()).map(|t| t as f64).collect();
    Ok(Figure::new("When to stop")
        .with(Series::vertical(Role::named("best epoch"), at[best]))
        .with(Series::line(Role::ValidationError, &at, validation).dashed())
        .with(Series::line(Role::TrainingError, &at, training).colour(9, 90, 9))
        .log_x()
        .x_label("time")
        .y_label("MSE"))
}

fn main() {}
