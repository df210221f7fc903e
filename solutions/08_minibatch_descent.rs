//! Lesson 08: train on a few rows at a time. Read `exercises/08_minibatch_descent.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l08_minibatch_descent::illustrations;
use polyreg::{DATA_A, Dataset, Rng, column, least_squares, mse, permutation, rng, values};

/// The n rows of `data`, in the order of one call of `permutation(rng, n)`, divided into
/// consecutive batches of `size` rows. The last batch has the remaining rows, and may be shorter.
///
/// In this lesson a `Dataset`'s `x` is the `(n, p)` feature matrix. `size` is at least 1.
pub fn batches(data: &Dataset, size: usize, rng: &mut Rng) -> Result<Vec<Dataset>> {
    // Step: shuffle the row numbers, divide them into groups, and take the rows
    let order = permutation(rng, data.x.dim(0)?);
    order.chunks(size).map(|rows| data.take(rows)).collect()
}

/// The `(p, 1)` weights after one update for each batch, in order, from the weights `start`.
/// Each update uses the gradient of the mean squared error on that batch alone.
pub fn epoch(batches: &[Dataset], start: &Tensor, rate: f64) -> Result<Tensor> {
    // Step: for each batch, compute its gradient and update the weights
    let mut weights = start.clone();
    for batch in batches {
        let m = batch.x.dim(0)? as f64;
        let differences = (batch.x.matmul(&weights)? - &batch.y)?;
        let sums = batch.x.t()?.matmul(&differences)?;
        weights = (&weights - (sums * (rate * 2.0 / m))?)?;
    }
    Ok(weights)
}

/// Mini-batch descent from zero weights, with new `batches` from `rng` in every epoch.
///
/// Returns the `(p, 1)` weights at the end, and the loss on all of `data` *before* each epoch.
pub fn train(
    data: &Dataset,
    size: usize,
    rate: f64,
    epochs: usize,
    rng: &mut Rng,
) -> Result<(Tensor, Vec<f64>)> {
    // Step: in each epoch, record the loss, make new batches and train on them
    let mut weights = column(&vec![0.0; data.x.dim(1)?])?;
    let mut losses = Vec::new();
    for _ in 0..epochs {
        losses.push(mse(&data.x.matmul(&weights)?, &data.y)?);
        let dealt = batches(data, size, rng)?;
        weights = epoch(&dealt, &weights, rate)?;
    }
    Ok((weights, losses))
}

/// For each `(size, losses)`, the losses against the epochs 0, 1, 2, … as a line with
/// `Role::numbered("batch size", size)`, on a logarithmic y axis. Label both axes.
pub fn plot(runs: &[(usize, Vec<f64>)]) -> Result<Figure> {
    // Step: draw one line for each batch size
    let mut figure = Figure::new("Small batches lower the loss sooner, but it fluctuates")
        .x_label("epoch")
        .y_label("mean squared error on all rows")
        .log_y();
    for (size, losses) in runs {
        let epochs: Vec<f64> = (0..losses.len()).map(|epoch| epoch as f64).collect();
        let role = Role::numbered("batch size", *size);
        figure = figure.with(Series::line(role, &epochs, losses));
    }
    Ok(figure)
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/08_minibatch_descent/illustrations.rs`.

fn main() -> Result<()> {
    let sizes = [DATA_A.n, slider("batch", 2..=75, 16), 1];
    let rate = slider("rate", 0.005..=0.3, 0.04);
    let seed = slider("seed", 0..=100, 1);

    let data = illustrations::standardised_powers(3)?;
    let least = mse(&data.x.matmul(&least_squares(&data.x, &data.y)?)?, &data.y)?;
    println!("the least possible loss is {least:.2}");
    let mut runs = Vec::new();
    for size in sizes {
        let (_, losses) = train(&data, size, rate, 21, &mut rng(seed))?;
        illustrations::print_losses(size, &losses);
        runs.push((size, losses));
    }
    illustrations::save_losses(plot(&runs)?, least, rate)?;
    illustrations::paths(batches, epoch, sizes, rate, seed)
}
