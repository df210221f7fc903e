use anyhow::Result;
use candle_core::{Tensor, Var};
use figure::{Figure, Role, Series};
use polyreg::{Dataset, gradient_descent_from, mse};

pub fn checkpoint(weights: &Var, loss: f64, lowest: f64) -> Result<Option<Tensor>> {
    if loss < lowest {
        Ok(Some(weights.copy()?))
    } else {
        Ok(None)
    }
}

pub fn train(
    weights: &Var,
    training: &Dataset,
    validation: &Dataset,
    rate: f64,
    epochs: usize,
    patience: usize,
) -> Result<Vec<f64>> {
    let mut losses = Vec::new();
    let mut lowest = f64::INFINITY;
    let mut saved = weights.copy()?;
    let mut waited = 0;
    for _ in 0..epochs {
        let loss = mse(&validation.x.matmul(weights)?, &validation.y)?;
        losses.push(loss);
        match checkpoint(weights, loss, lowest)? {
            Some(numbers) => {
                saved = numbers;
                lowest = loss;
                waited = 0;
            }
            None => waited += 1,
        }
        if waited >= patience {
            break;
        }
        let next = gradient_descent_from(weights, &training.x, &training.y, rate, 1)?;
        weights.set(&next.weights)?;
    }
    weights.set(&saved)?;
    Ok(losses)
}

pub fn elbow(losses: &[f64]) -> Result<usize> {
    let last = losses.len() - 1;
    let slope = (losses[last] - losses[0]) / last as f64;
    let mut best_epoch = 0;
    let mut best_gap = 0.0;
    for t in 0..losses.len() {
        let line = losses[0] + slope * t as f64;
        let gap = line - losses[t];
        if gap > best_gap {
            best_gap = gap;
            best_epoch = t;
        }
    }
    Ok(best_epoch)
}

pub fn plot(training: &[f64], validation: &[f64], best: usize) -> Result<Figure> {
    let mut xs = Vec::new();
    for i in 0..training.len() {
        xs.push((i + 1) as f64);
    }
    let marker = Series::vertical(Role::named("best epoch"), (best + 1) as f64);
    Ok(Figure::new("Early stopping")
        .x_label("epoch + 1")
        .y_label("loss")
        .log_x()
        .with(Series::line(Role::TrainingError, &xs, training))
        .with(Series::line(Role::ValidationError, &xs, validation))
        .with(marker))
}
