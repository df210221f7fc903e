//! Lesson 07 with Welford's running mean, plain loops for scaling and tensors for unscaling.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Scaler, matrix, values};

pub fn fit_scaler(columns: &Tensor) -> Result<Scaler> {
    let (mut means, mut scales) = (Vec::new(), Vec::new());
    for numbers in columns.t()?.to_vec2::<f64>()? {
        let (mut count, mut mean, mut squares) = (0.0, 0.0, 0.0);
        for x in numbers {
            count += 1.0;
            let gap = x - mean;
            mean += gap / count;
            squares += gap * (x - mean);
        }
        let deviation = (squares / count).sqrt();
        means.push(mean);
        scales.push(if deviation < 1e-12 { 1.0 } else { deviation });
    }
    Ok(Scaler {
        mean: matrix(&means, 1, means.len())?,
        scale: matrix(&scales, 1, scales.len())?,
    })
}

pub fn standardise(train: &Tensor, test: &Tensor) -> Result<(Tensor, Tensor)> {
    let scaler = fit_scaler(train)?;
    let (mean, scale) = (values(&scaler.mean)?, values(&scaler.scale)?);
    let p = mean.len();
    let convert = |features: &Tensor| {
        let mut numbers = values(features)?;
        for (i, x) in numbers.iter_mut().enumerate().filter(|(i, _)| i % p > 0) {
            *x = *x / scale[i % p] - mean[i % p] / scale[i % p];
        }
        matrix(&numbers, numbers.len() / p, p)
    };
    Ok((convert(train)?, convert(test)?))
}

pub fn unscale(weights: &Tensor, scaler: &Scaler) -> Result<Tensor> {
    let rest = (weights.narrow(0, 1, weights.dim(0)? - 1)? / scaler.scale.t()?)?;
    let intercept = (weights.narrow(0, 0, 1)? - scaler.mean.matmul(&rest)?)?;
    Ok(Tensor::cat(&[intercept, rest], 0)?)
}

pub fn plot(path: &[[f64; 2]], best: [f64; 2]) -> Result<Figure> {
    let (w0, w1): (Vec<f64>, Vec<f64>) = path.iter().map(|&[a, b]| (a, b)).unzip();
    Ok(Figure::new("Descent")
        .x_label("w0")
        .y_label("w1")
        .with(Series::points(
            Role::named("minimum"),
            &best[..1],
            &best[1..],
        ))
        .with(Series::line(Role::named("path"), &w0, &w1)))
}

fn main() {}
