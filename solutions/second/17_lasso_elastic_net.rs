//! Plain loops, with residuals that are kept up to date as the weights move.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, values};

pub fn soft_threshold(z: f64, threshold: f64) -> Result<f64> {
    Ok(z - z.clamp(-threshold, threshold))
}

fn mean_product(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / a.len() as f64
}

pub fn sweep(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    lambda: f64,
    l1_share: f64,
) -> Result<Tensor> {
    let mut residuals = values(&(y - features.matmul(weights)?)?)?;
    let mut new = Vec::new();
    for (feature, old) in features.t()?.to_vec2()?.iter().zip(values(weights)?) {
        let size = mean_product(feature, feature);
        let pull = mean_product(feature, &residuals) + size * old;
        let weight = match new.is_empty() {
            true => pull,
            false => {
                soft_threshold(2.0 * pull, lambda * l1_share)?
                    / (2.0 * (size + lambda - lambda * l1_share))
            }
        };
        for (residual, value) in residuals.iter_mut().zip(feature) {
            *residual -= (weight - old) * value;
        }
        new.push(weight);
    }
    column(&new)
}

pub fn zeroing_lambda(features: &Tensor, y: &Tensor, l1_share: f64) -> Result<f64> {
    let (columns, y) = (features.t()?.to_vec2()?, values(y)?);
    let mean = |values: &[f64]| mean_product(values, &columns[0]);
    let covariance = |x: &Vec<f64>| (mean_product(x, &y) - mean(x) * mean(&y)).abs();
    Ok(columns[1..].iter().map(covariance).fold(0.0, f64::max) / (l1_share / 2.0))
}

pub fn plot(lambdas: &[f64], path: &[Vec<f64>]) -> Result<Figure> {
    let mut lines = vec![Vec::new(); path[0].len()];
    for weights in path {
        for (line, &weight) in lines.iter_mut().zip(weights) {
            line.push(weight);
        }
    }
    let series =
        |(j, line): (usize, &Vec<f64>)| Series::line(Role::numbered("weight", j), lambdas, line);
    let axes = Figure::new("Paths").log_x().x_label("lambda").y_label("w");
    Ok(lines
        .iter()
        .enumerate()
        .skip(1)
        .rev()
        .map(series)
        .fold(axes, Figure::with))
}

fn main() {}
