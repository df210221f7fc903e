//! Lesson 15: stop before the noise is learnt. Read `exercises/15_early_stopping.md` first.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use figure::{Figure, Role, Series, slider};
use polyreg::{
    DATA_A, Dataset, Interval, Recipe, chebyshev, gradient_descent, gradient_descent_from, mse,
    values,
};

/// If `loss` is strictly below `lowest`, the numbers that `weights` holds now, and else `None`.
///
/// Training goes on after this call, and must not change what you return.
pub fn checkpoint(weights: &Var, loss: f64, lowest: f64) -> Result<Option<Tensor>> {
    todo!("step `checkpoint`: on a new lowest loss, save the weights")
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
    todo!("step `train`: each epoch, score, save or wait, and update; then restore the best")
}

/// The epoch, from 0, at which the losses lie farthest below the straight line from the first to
/// the last, on linear axes. In a tie it is the earliest. At least one lies below that line.
pub fn elbow(losses: &[f64]) -> Result<usize> {
    todo!("step `elbow`: find the line's slope, then the loss that is farthest under it")
}

/// Both losses against epoch + 1, as lines with `Role::TrainingError` and `Role::ValidationError`,
/// and a vertical line with `Role::named("best epoch")` at `best` + 1. The two lists are equally
/// long. The x axis is logarithmic, and the y axis linear. Label both.
pub fn plot(training: &[f64], validation: &[f64], best: usize) -> Result<Figure> {
    todo!("step `plot`: two lines and a marker, all moved right by one")
}

pub const DEGREE: usize = 11;
pub const RATE: f64 = 0.8;
pub const EPOCHS: usize = 2000;
pub const PATIENCE: usize = 20;

/// `data` with x replaced by its Chebyshev features. Column k is divided by k + 1, so that descent
/// learns the smooth shapes first.
pub fn with_features(data: &Dataset) -> Result<Dataset> {
    let (low, high) = (DATA_A.start, DATA_A.end);
    let columns = chebyshev(&Interval { low, high }.map(&data.x)?, DEGREE)?;
    let x = columns.broadcast_div(&Tensor::arange(1.0, DEGREE as f64 + 2.0, &Device::Cpu)?)?;
    Ok(Dataset { x, ..data.clone() })
}

fn main() -> Result<()> {
    let patience = slider("patience", 1..=200, PATIENCE);
    let n = slider("points", 12..=150, 12);
    let epochs = slider("epochs", 100..=EPOCHS, EPOCHS);

    let (few, many) = (Recipe { n, ..DATA_A }.sample(42)?, DATA_A.sample(43)?);
    let (training, validation) = (with_features(&few)?, with_features(&many)?);
    let run = |patience| -> Result<_> {
        let weights = Var::zeros((DEGREE + 1, 1), DType::F64, &Device::Cpu)?;
        let losses = train(&weights, &training, &validation, RATE, epochs, patience)?;
        Ok((validation.x.matmul(&weights)?, losses))
    };
    let (early, watched) = run(patience)?;
    let stop = watched.len() - 1;
    let best = (0..=stop).min_by(|&a, &b| watched[a].total_cmp(&watched[b]));
    let best = best.context("no losses")?;

    // To see what stopping spared us, run on with patience for every epoch.
    let (_, losses) = run(epochs)?;
    let full = gradient_descent(&training.x, &training.y, RATE, epochs)?;
    let bend = elbow(&full.losses)?;
    let moments = [
        ("elbow", bend),
        ("best", best),
        ("stop", stop),
        ("end", epochs - 1),
    ];
    for (name, epoch) in moments {
        let (on_training, on_validation) = (full.losses[epoch], losses[epoch]);
        println!("{name:5} at {epoch:4}: training {on_training:.2}, validation {on_validation:.2}");
    }
    let marker = |epoch: usize| Series::vertical(Role::Note, epoch as f64 + 1.0);
    plot(&full.losses, &losses, best)?
        .y_range(0.0, 6.0)
        .with(marker(bend).label("elbow").colour(230, 159, 0))
        .with(marker(stop).label("training stops"))
        .save("15_losses")?;

    let x = values(&many.x)?;
    let curve = |role, y: &Tensor| anyhow::Ok(Series::line(role, &x, &values(y)?));
    let late = validation.x.matmul(&full.weights)?;
    Figure::new("The weights that were kept, and those at the end")
        .x_label("x")
        .y_label("y")
        .with(Series::points(
            Role::Data,
            &values(&few.x)?,
            &values(&few.y)?,
        ))
        .with(curve(Role::Truth, &DATA_A.truth(&many.x)?)?)
        .with(curve(Role::numbered("epoch", best), &early)?)
        .with(curve(Role::numbered("epoch", epochs), &late)?)
        .save("15_fits")
}
