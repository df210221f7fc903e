//! The illustrations of lesson 15.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{DATA_A, Dataset, Interval, chebyshev, matrix};

use crate::series::{curve_of, points_of};

pub const DEGREE: usize = 11;

/// `data` with x replaced by its Chebyshev features, where column k is divided by `divisors[k]`.
pub fn with_features(data: &Dataset, divisors: &[f64]) -> Result<Dataset> {
    let (low, high) = (DATA_A.start, DATA_A.end);
    let columns = chebyshev(&Interval { low, high }.map(&data.x)?, DEGREE)?;
    let x = columns.broadcast_div(&matrix(divisors, 1, divisors.len())?)?;
    Ok(Dataset { x, ..data.clone() })
}

/// The first epoch with the lowest loss.
pub fn lowest(losses: &[f64]) -> Result<usize> {
    let best = (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b]));
    best.context("no losses")
}

/// Prints both losses at three epochs and at the end, marks those epochs in the learner's plot, and
/// saves it. They are the elbow, the best epoch, and the one at which training stopped.
pub fn save_losses(
    figure: Figure,
    [elbow, best, stop]: [usize; 3],
    training: &[f64],
    validation: &[f64],
) -> Result<()> {
    let end = training.len() - 1;
    for (name, epoch) in [
        ("elbow", elbow),
        ("best", best),
        ("stop", stop),
        ("end", end),
    ] {
        let (on_training, on_validation) = (training[epoch], validation[epoch]);
        println!("{name:5} at {epoch:4}: training {on_training:.2}, validation {on_validation:.2}");
    }
    let marker = |epoch: usize| Series::vertical(Role::Note, epoch as f64 + 1.0);
    figure
        .with(marker(elbow).label("elbow").colour(230, 159, 0))
        .with(marker(stop).label("training stops"))
        .save("15_losses")
}

/// Draws `data`, the true curve, and two fits. Each fit is an epoch with its predictions at `x`.
pub fn two_fits(data: &Dataset, x: &Tensor, fits: [(usize, Tensor); 2]) -> Result<()> {
    let mut figure = Figure::new("The weights that were kept, and those at the end")
        .x_label("x")
        .y_label("y")
        .with(points_of(Role::Data, data)?)
        .with(curve_of(Role::Truth, x, &DATA_A.truth(x)?)?);
    for (epoch, prediction) in &fits {
        figure = figure.with(curve_of(Role::numbered("epoch", *epoch), x, prediction)?);
    }
    figure.save("15_fits")
}
