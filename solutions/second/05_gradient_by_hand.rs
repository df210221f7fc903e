//! Lesson 05 with plain loops where the solution has tensors, and the other way round.

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use figure::{Figure, Role, Series};
use polyreg::{column, values};

fn residuals(rows: &[Vec<f64>], y: &[f64], w: &[f64]) -> Vec<f64> {
    let miss = |(row, y): (&Vec<f64>, &f64)| row.iter().zip(w).fold(-y, |sum, (x, w)| sum + x * w);
    rows.iter().zip(y).map(miss).collect()
}

pub fn finite_difference(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    h: f64,
) -> Result<Tensor> {
    let losses = |w: &Tensor| features.matmul(w)?.broadcast_sub(y)?.sqr()?.mean_keepdim(0);
    let nudges = (Tensor::eye(weights.dim(0)?, DType::F64, &Device::Cpu)? * h)?;
    let rises = losses(&nudges.broadcast_add(weights)?)?.broadcast_sub(&losses(weights)?)?;
    Ok((rises.t()? / h)?)
}

pub fn gradient(features: &Tensor, y: &Tensor, weights: &Tensor) -> Result<Tensor> {
    let (rows, w) = (features.to_vec2::<f64>()?, values(weights)?);
    let mut slopes = vec![0.0; w.len()];
    for (row, r) in rows.iter().zip(residuals(&rows, &values(y)?, &w)).rev() {
        for (slope, x) in slopes.iter_mut().zip(row) {
            *slope += 2.0 * r * x / rows.len() as f64;
        }
    }
    column(&slopes)
}

pub fn descend(
    features: &Tensor,
    y: &Tensor,
    start: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
    let (rows, targets, mut w) = (features.to_vec2::<f64>()?, values(y)?, values(start)?);
    let mut losses = vec![0.0; epochs];
    for loss in &mut losses {
        let misses = residuals(&rows, &targets, &w);
        *loss = misses.iter().map(|r| r * r / rows.len() as f64).sum();
        let slopes = values(&gradient(features, y, &column(&w)?)?)?;
        w.iter_mut().zip(slopes).for_each(|(w, g)| *w -= rate * g);
    }
    Ok((column(&w)?, losses))
}

pub fn plot(by_hand: &Tensor, autograd: &Tensor, measured: &Tensor) -> Result<Figure> {
    let mut figure = Figure::new("Gradients").x_label("j").y_label("dL/dw");
    for (name, slopes) in [
        ("finite difference", measured),
        ("autograd", autograd),
        ("by hand", by_hand),
    ] {
        figure = figure.with(Series::bars(Role::named(name), &values(slopes)?));
    }
    Ok(figure)
}

fn main() {}
