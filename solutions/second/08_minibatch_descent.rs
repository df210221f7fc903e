//! Lesson 08 with slices of the shuffled data, and one epoch of full descent on each batch.

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Rng, gradient_descent_from, permutation};

pub fn batches(data: &Dataset, size: usize, rng: &mut Rng) -> Result<Vec<Dataset>> {
    let n = data.y.elem_count();
    let shuffled = data.take(&permutation(rng, n))?;
    let mut all = Vec::new();
    for first in (0..n).step_by(size) {
        let rows = size.min(n - first);
        all.push(Dataset {
            x: shuffled.x.narrow(0, first, rows)?,
            y: shuffled.y.narrow(0, first, rows)?,
        });
    }
    Ok(all)
}

pub fn epoch(batches: &[Dataset], start: &Tensor, rate: f64) -> Result<Tensor> {
    batches.iter().try_fold(start.clone(), |w, batch| {
        Ok(gradient_descent_from(&w, &batch.x, &batch.y, rate, 1)?.weights)
    })
}

pub fn train(
    data: &Dataset,
    size: usize,
    rate: f64,
    epochs: usize,
    rng: &mut Rng,
) -> Result<(Tensor, Vec<f64>)> {
    let mut history = vec![Tensor::zeros(
        (data.x.dim(1)?, 1),
        DType::F64,
        &Device::Cpu,
    )?];
    for i in 0..epochs {
        history.push(epoch(&batches(data, size, rng)?, &history[i], rate)?);
    }
    let misses = data
        .x
        .matmul(&Tensor::cat(&history, 1)?)?
        .broadcast_sub(&data.y)?;
    let mut losses = misses.sqr()?.mean(0)?.to_vec1()?;
    losses.pop();
    Ok((history.swap_remove(epochs), losses))
}

pub fn plot(runs: &[(usize, Vec<f64>)]) -> Result<Figure> {
    let line = |(size, losses): &(usize, Vec<f64>)| {
        let x: Vec<f64> = (0..).take(losses.len()).map(f64::from).collect();
        Series::line(Role::numbered("batch size", *size), &x, losses)
    };
    let empty = Figure::new("Batches")
        .log_y()
        .x_label("pass")
        .y_label("MSE");
    Ok(runs.iter().rev().map(line).fold(empty, Figure::with))
}

fn main() {}
