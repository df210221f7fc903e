//! A second answer to lesson 07, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Scaler, values};

/// The mean and the scale of each column of an `(n, k)` matrix, as two `(1, k)` tensors.
///
/// The scale is the population standard deviation (divide by n), or 1 where that is 0.
pub fn fit_scaler(columns: &Tensor) -> Result<Scaler> {
    let (mut means, mut scales) = (Vec::new(), Vec::new());
    for entries in columns.t()?.to_vec2::<f64>()? {
        let n = entries.len() as f64;
        let mean: f64 = entries.iter().map(|x| x / n).sum();
        let deviation = (entries.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / n).sqrt();
        means.push(mean);
        scales.push(if deviation == 0.0 { 1.0 } else { deviation });
    }
    Ok(Scaler {
        mean: polyreg::matrix(&means, 1, means.len())?,
        scale: polyreg::matrix(&scales, 1, scales.len())?,
    })
}

/// The feature matrices `(train, test)`, standardised by the means and scales of `train` alone.
///
/// In both, column 0 is the ones, and stays so. At least one more column follows it.
pub fn standardise(train: &Tensor, test: &Tensor) -> Result<(Tensor, Tensor)> {
    let scaler = fit_scaler(train)?;
    let (means, scales) = (values(&scaler.mean)?, values(&scaler.scale)?);
    let apply = |features: &Tensor| -> Result<Tensor> {
        let mut rows = features.to_vec2::<f64>()?;
        for row in &mut rows {
            for ((x, mean), scale) in row.iter_mut().zip(&means).zip(&scales).skip(1) {
                *x = *x / scale - mean / scale;
            }
        }
        polyreg::matrix(&rows.concat(), rows.len(), means.len())
    };
    Ok((apply(train)?, apply(test)?))
}

/// The `(k + 1, 1)` weights that predict from the raw features what `weights` predict from the
/// standardised ones. The intercept comes first, and `scaler` is that of the other k columns.
pub fn unscale(weights: &Tensor, scaler: &Scaler) -> Result<Tensor> {
    let k = scaler.mean.dim(1)?;
    let slopes = weights.narrow(0, 1, k)?.div(&scaler.scale.t()?)?;
    let intercept = weights
        .narrow(0, 0, 1)?
        .sub(&scaler.mean.matmul(&slopes)?)?;
    Ok(Tensor::cat(&[intercept, slopes], 0)?)
}

/// A descent on two weights, with the intercept across and the slope up: a line through `path`, in
/// its order, with `Role::named("path")`, and a point at `best` with `Role::named("minimum")`.
/// Each entry is `[intercept, slope]`. Label both axes.
pub fn plot(path: &[[f64; 2]], best: [f64; 2]) -> Result<Figure> {
    let (across, up): (Vec<f64>, Vec<f64>) = path.iter().map(|&[a, b]| (a, b)).unzip();
    Ok(Figure::new("Downhill")
        .x_label("w0")
        .y_label("w1")
        .with(Series::points(
            Role::named("minimum"),
            &[best[0]],
            &[best[1]],
        ))
        .with(Series::line(Role::named("path"), &across, &up).colour(0, 120, 0)))
}

fn main() {}
