//! Keeps every epoch's weights and looks back through them, with autograd for the update.

use std::cmp::Ordering;

use anyhow::{Context, Result};
use candle_core::{Tensor, Var};
use figure::{Figure, Role, Series};
use polyreg::{Dataset, column, values};

pub fn checkpoint(weights: &Var, loss: f64, lowest: f64) -> Result<Option<Tensor>> {
    match loss.partial_cmp(&lowest) {
        Some(Ordering::Less) => column(&values(weights)?).map(Some),
        _ => Ok(None),
    }
}

fn loss_on(data: &Dataset, weights: &Tensor) -> Result<Tensor> {
    Ok(data.x.matmul(weights)?.sub(&data.y)?.sqr()?.mean_all()?)
}

pub fn train(
    weights: &Var,
    training: &Dataset,
    validation: &Dataset,
    rate: f64,
    epochs: usize,
    patience: usize,
) -> Result<Vec<f64>> {
    let (mut losses, mut history, mut best) = (Vec::<f64>::new(), Vec::new(), 0);
    while losses.len() < epochs && losses.len() - best <= patience {
        losses.push(loss_on(validation, weights)?.to_scalar()?);
        history.push(values(weights)?);
        if losses[losses.len() - 1] < losses[best] {
            best = losses.len() - 1;
        }
        let gradients = loss_on(training, weights)?.backward()?;
        let gradient = gradients.get(weights).context("no gradient")?;
        weights.set(&weights.sub(&(gradient * rate)?)?)?;
    }
    weights.set(&column(&history[best])?)?;
    Ok(losses)
}

pub fn elbow(losses: &[f64]) -> Result<usize> {
    let run = (losses.len() - 1) as f64;
    let rise = losses[losses.len() - 1] - losses[0];
    let (mut found, mut farthest) = (0, 0.0);
    for (epoch, loss) in losses.iter().enumerate() {
        let distance = (rise * epoch as f64 - run * (loss - losses[0])) / run.hypot(rise);
        if distance > farthest {
            (found, farthest) = (epoch, distance);
        }
    }
    Ok(found)
}

pub fn plot(training: &[f64], validation: &[f64], best: usize) -> Result<Figure> {
    let marker = Series::vertical(Role::named("best epoch"), best as f64 + 1.0);
    let mut figure = Figure::new("Losses").log_x().with(marker);
    for (role, y) in [
        (Role::ValidationError, validation),
        (Role::TrainingError, training),
    ] {
        let x: Vec<f64> = (0..y.len()).map(|epoch| epoch as f64 + 1.0).collect();
        figure = figure.with(Series::line(role, &x, y));
    }
    Ok(figure.x_label("time").y_label("loss"))
}

fn main() {}
