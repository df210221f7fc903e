//! A second answer to lesson 17, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, values};

/// `z` moved towards zero by `threshold`, but never past it. `threshold` is zero or more.
pub fn soft_threshold(z: f64, threshold: f64) -> Result<f64> {
    Ok(z - z.clamp(-threshold, threshold))
}

/// One sweep of coordinate descent on MSE + λ (ρ Σ |wⱼ| + (1 − ρ) Σ wⱼ²), where ρ is `l1_share` and
/// the sums leave out the intercept w₀. Returns the new `(p, 1)` weights.
///
/// It sets w₀, w₁, … in that order, each to its best value given the latest values of the others.
/// Column 0 of the `(n, p)` matrix `features` is all ones, and no column is all zeros.
pub fn sweep(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    lambda: f64,
    l1_share: f64,
) -> Result<Tensor> {
    let rows = features.to_vec2::<f64>()?;
    let n = rows.len() as f64;
    let mut left = values(&(y - features.matmul(weights)?)?)?;
    let mut w = values(weights)?;
    for (j, weight) in w.iter_mut().enumerate() {
        let strength = if j == 0 { 0.0 } else { n * lambda };
        let (mut pull, mut size) = (0.0, 0.0);
        for (row, r) in rows.iter().zip(&left).rev() {
            pull += row[j] * r;
            size += row[j] * row[j];
        }
        let shrunk = soft_threshold(pull + size * *weight, strength * l1_share / 2.0)?;
        let new = shrunk / (size + strength * (1.0 - l1_share));
        for (row, r) in rows.iter().zip(&mut left) {
            *r -= row[j] * (new - *weight);
        }
        *weight = new;
    }
    column(&w)
}

/// The smallest λ at which the best weights are all zero, but for the intercept. `features` is as
/// in `sweep`, and `l1_share` is more than zero.
pub fn zeroing_lambda(features: &Tensor, y: &Tensor, l1_share: f64) -> Result<f64> {
    let centred = features.broadcast_sub(&features.mean_keepdim(0)?)?;
    let pulls = values(&centred.broadcast_mul(y)?.mean(0)?)?;
    let strongest = pulls[1..].iter().fold(0.0, |top, z| z.abs().max(top));
    Ok(2.0 * strongest / l1_share)
}

/// Each weight but the intercept against `lambdas`, as a line with `Role::numbered("weight", j)`.
/// `path[i][j]` is wⱼ at `lambdas[i]`. The x axis is logarithmic. Label both axes.
pub fn plot(lambdas: &[f64], path: &[Vec<f64>]) -> Result<Figure> {
    let mut figure = Figure::new("Who stays")
        .log_x()
        .x_label("strength")
        .y_label("size");
    for j in (1..path.first().map_or(0, Vec::len)).rev() {
        let line: Vec<f64> = path.iter().map(|w| w[j]).collect();
        figure = figure.with(Series::line(Role::numbered("weight", j), lambdas, &line));
    }
    Ok(figure.with(Series::horizontal(Role::Note, 0.0)))
}

fn main() {}
