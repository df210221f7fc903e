//! Lesson 06 with a descent of its own, and power iteration for the eigenvalue.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, matrix, mse};

pub fn sweep(features: &Tensor, y: &Tensor, rates: &[f64], epochs: usize) -> Result<Vec<f64>> {
    let (n, p) = features.dims2()?;
    let run = |&rate: &f64| {
        let mut w = column(&vec![0.0; p])?;
        for _ in 1..epochs {
            let slopes = features.t()?.matmul(&(features.matmul(&w)? - y)?)?;
            w = (w - (slopes * (2.0 * rate / n as f64))?)?;
        }
        mse(&features.matmul(&w)?, y)
    };
    rates.iter().map(run).collect()
}

pub fn hessian(features: &Tensor) -> Result<Tensor> {
    let (n, p) = features.dims2()?;
    let mut entries = vec![0.0; p * p];
    for row in features.to_vec2::<f64>()? {
        for (i, entry) in entries.iter_mut().enumerate() {
            *entry += 2.0 * row[i / p] * row[i % p] / n as f64;
        }
    }
    matrix(&entries, p, p)
}

pub fn largest_stable_rate(hessian: &Tensor) -> Result<f64> {
    let mut direction = column(&vec![1.0; hessian.dim(0)?])?;
    let mut stretch = 0.0;
    for _ in 0..60 {
        let image = hessian.matmul(&direction)?;
        stretch = image.sqr()?.sum_all()?.to_scalar::<f64>()?.sqrt();
        direction = (image / stretch)?;
    }
    Ok(2.0 / stretch)
}

pub fn plot(rates: &[f64], losses: &[f64], limit: f64) -> Result<Figure> {
    Ok(Figure::new("Sweep")
        .with(Series::vertical(Role::named("limit"), limit))
        .with(Series::line(Role::TrainingError, rates, losses).with_dots())
        .log_y()
        .log_x()
        .x_label("η")
        .y_label("loss"))
}

fn main() {}
