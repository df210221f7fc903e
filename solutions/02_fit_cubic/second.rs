//! A second answer to lesson 02, written from its page and starter alone.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use figure::{Figure, Role, Series};
use polyreg::values;

/// The `(n, degree + 1)` matrix whose columns are 1, x, x², … for the `(n, 1)` tensor `x`.
pub fn features(x: &Tensor, degree: usize) -> Result<Tensor> {
    let mut cells = Vec::new();
    for value in values(x)? {
        let mut power = 1.0;
        for _ in 0..=degree {
            cells.push(power);
            power *= value;
        }
    }
    Ok(Tensor::from_vec(
        cells,
        (x.dim(0)?, degree + 1),
        &Device::Cpu,
    )?)
}

/// Mean of the squared differences between two `(n, 1)` tensors, as a scalar tensor (shape `()`).
pub fn mse(prediction: &Tensor, y: &Tensor) -> Result<Tensor> {
    let miss = (y - prediction)?;
    let total = miss.t()?.matmul(&miss)?.sum_all()?;
    Ok((total / y.dim(0)? as f64)?)
}

/// Gradient descent on the `(n, p)` matrix `features`, from zero weights, for `epochs` updates.
///
/// Returns the `(p, 1)` weights after the last update, and the loss *before* each update.
pub fn train(
    features: &Tensor,
    y: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
    let mut weights = Tensor::zeros((features.dim(1)?, 1), DType::F64, &Device::Cpu)?;
    let mut losses = Vec::with_capacity(epochs);
    while losses.len() < epochs {
        let w = Var::from_tensor(&weights)?;
        let loss = mse(&features.matmul(&w)?, y)?;
        losses.push(loss.to_scalar::<f64>()?);
        let gradients = loss.backward()?;
        let uphill = gradients.get(&w).context("no gradient")?;
        weights = (w.as_tensor() + (uphill * -rate)?)?.detach();
    }
    Ok((weights, losses))
}

/// The losses against the epochs 0, 1, 2, … as a line with `Role::Loss(3)`, on a logarithmic y
/// axis. Label both axes.
pub fn plot(losses: &[f64]) -> Result<Figure> {
    let epochs: Vec<f64> = (0..losses.len()).map(|e| e as f64).collect();
    Ok(Figure::new("Downhill")
        .log_y()
        .with(Series::line(Role::Loss(3), &epochs, losses))
        .x_label("updates so far")
        .y_label("MSE"))
}

fn main() {}
