//! A second answer to lesson 08, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Rng, mse, permutation};

/// The n rows of `data`, in the order of one call of `permutation(rng, n)`, cut into consecutive
/// batches of `size` rows. The last batch has what is left, and may be shorter.
///
/// In this lesson a `Dataset`'s `x` is the `(n, p)` feature matrix. `size` is at least 1.
pub fn batches(data: &Dataset, size: usize, rng: &mut Rng) -> Result<Vec<Dataset>> {
    let mut left = permutation(rng, data.y.dim(0)?);
    let mut dealt = Vec::new();
    while !left.is_empty() {
        let rows: Vec<usize> = left.drain(..size.min(left.len())).collect();
        dealt.push(data.take(&rows)?);
    }
    Ok(dealt)
}

/// The `(p, 1)` weights after one update for each batch, in order, from the weights `start`.
/// Each update follows the gradient of the mean squared error on that batch alone.
pub fn epoch(batches: &[Dataset], start: &Tensor, rate: f64) -> Result<Tensor> {
    batches
        .iter()
        .try_fold(start.clone(), |w, Dataset { x, y }| {
            let misses = (y - x.matmul(&w)?)?;
            let downhill = x.broadcast_mul(&misses)?.mean_keepdim(0)?.t()?;
            Ok((w + (downhill * (2.0 * rate))?)?)
        })
}

/// Mini-batch descent from zero weights, with fresh `batches` from `rng` in every epoch.
///
/// Returns the `(p, 1)` weights at the end, and the loss on all of `data` *before* each epoch.
pub fn train(
    data: &Dataset,
    size: usize,
    rate: f64,
    epochs: usize,
    rng: &mut Rng,
) -> Result<(Tensor, Vec<f64>)> {
    let mut w = data.x.narrow(0, 0, 1)?.t()?.zeros_like()?;
    let mut losses = vec![0.0; epochs];
    for loss in &mut losses {
        *loss = mse(&data.x.matmul(&w)?, &data.y)?;
        w = epoch(&batches(data, size, rng)?, &w, rate)?;
    }
    Ok((w, losses))
}

/// For each `(size, losses)`, the losses against the epochs 0, 1, 2, … as a line with
/// `Role::numbered("batch size", size)`, on a logarithmic y axis. Label both axes.
pub fn plot(runs: &[(usize, Vec<f64>)]) -> Result<Figure> {
    let empty = Figure::new("Batches")
        .log_y()
        .x_label("pass")
        .y_label("MSE");
    Ok(runs.iter().rev().fold(empty, |figure, (size, losses)| {
        let passes: Vec<f64> = (0..losses.len()).map(|e| e as f64).collect();
        figure.with(
            Series::line(Role::numbered("batch size", *size), &passes, losses)
                .label(format!("m = {size}")),
        )
    }))
}

fn main() {}
