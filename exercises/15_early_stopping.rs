//! Lesson 15: stop before the noise is fitted. Read `exercises/15_early_stopping.md` first.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use figure::{Figure, Role, Series, slider};
use lessons::l15_early_stopping::illustrations::{self, DEGREE, with_features};
use polyreg::{DATA_A, Dataset, Recipe, gradient_descent, gradient_descent_from, mse, values};

/// The numbers that `weights` holds now, if `loss` is strictly below `lowest`. Otherwise `None`.
///
/// Training continues after this call, and that must not change the tensor that you return.
pub fn checkpoint(weights: &Var, loss: f64, lowest: f64) -> Result<Option<Tensor>> {
    todo!("step `checkpoint`: on a new lowest loss, save the weights")
}

/// Gradient descent on `training`, from the `(p, 1)` numbers in `weights`. In both data sets, `x`
/// is already the feature matrix.
///
/// Each epoch records the loss on `validation` *before* its update. Training stops after `epochs`
/// losses, or when `patience` (1 or more) epochs in a row have brought no new lowest loss.
///
/// Returns the recorded losses. In both cases, `weights` ends with the weights of the lowest loss.
pub fn train(
    weights: &Var,
    training: &Dataset,
    validation: &Dataset,
    rate: f64,
    epochs: usize,
    patience: usize,
) -> Result<Vec<f64>> {
    todo!("step `train`: record, save and update in each epoch, then restore the best")
}

/// The epoch, counted from 0, whose loss lies farthest below the straight line from the first loss
/// to the last, on linear axes. In a tie, returns the earliest epoch. At least one loss lies below
/// that line.
pub fn elbow(losses: &[f64]) -> Result<usize> {
    todo!("step `elbow`: find the line's slope, and then the epoch with the largest gap")
}

/// Both losses against epoch + 1, as lines with `Role::TrainingError` and `Role::ValidationError`,
/// and a vertical line with `Role::named("best epoch")` at `best` + 1. The two lists are equally
/// long. The x axis is logarithmic, and the y axis linear. Label both.
pub fn plot(training: &[f64], validation: &[f64], best: usize) -> Result<Figure> {
    todo!("step `plot`: draw both losses and a vertical line, all at epoch + 1")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/15_early_stopping/illustrations.rs`.

fn main() -> Result<()> {
    let patience = slider("patience", 1..=200, 20);
    let n = slider("points", 12..=150, 12);
    let epochs = slider("epochs", 100..=2000, 2000);
    let rate = 0.8;

    // Column k of the features is divided by `divisors[k]`, so descent learns smooth shapes first.
    let divisors: Vec<f64> = (0..=DEGREE).map(|k| k as f64 + 1.0).collect();
    let (few, many) = (Recipe { n, ..DATA_A }.sample(42)?, DATA_A.sample(43)?);
    let training = with_features(&few, &divisors)?;
    let validation = with_features(&many, &divisors)?;
    let run = |patience| -> Result<_> {
        let weights = Var::zeros((DEGREE + 1, 1), DType::F64, &Device::Cpu)?;
        let losses = train(&weights, &training, &validation, rate, epochs, patience)?;
        Ok((validation.x.matmul(&weights)?, losses))
    };
    let (early, until_stop) = run(patience)?;
    let best = illustrations::lowest(&until_stop)?;

    // For comparison, train to the end. With a patience of `epochs`, training never stops early.
    let (_, losses) = run(epochs)?;
    let full = gradient_descent(&training.x, &training.y, rate, epochs)?;
    let moments = [elbow(&full.losses)?, best, until_stop.len() - 1];
    let figure = plot(&full.losses, &losses, best)?.y_range(0.0, 6.0);
    illustrations::save_losses(figure, moments, &full.losses, &losses)?;

    let late = validation.x.matmul(&full.weights)?;
    illustrations::two_fits(&few, &many.x, [(best, early), (epochs, late)])
}
