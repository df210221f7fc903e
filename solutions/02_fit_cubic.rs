//! Lesson 02: fit a cubic by gradient descent. Read `exercises/02_fit_cubic.md` first.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use figure::{Figure, Role, Series, slider};
use lessons::l02_fit_cubic::illustrations;
use polyreg::{DATA_A, values};

/// The `(n, degree + 1)` matrix whose columns are 1, x, x², … for the `(n, 1)` tensor `x`.
pub fn features(x: &Tensor, degree: usize) -> Result<Tensor> {
    // Step: make one column for each power, and join the columns
    let mut columns = Vec::new();
    for k in 0..=degree {
        columns.push(x.powf(k as f64)?);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

/// The mean of the squared differences between two `(n, 1)` tensors, as a scalar tensor, whose
/// shape is `()`. Use tensor operations only, so that autograd can compute the gradient.
pub fn mse(prediction: &Tensor, y: &Tensor) -> Result<Tensor> {
    // Step: subtract, then square, then take the mean
    Ok((prediction - y)?.sqr()?.mean_all()?)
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
    // Step: in each epoch, predict, record the loss and update the weights
    let weights = Var::zeros((features.dim(1)?, 1), DType::F64, &Device::Cpu)?;
    let mut losses = Vec::new();
    for _ in 0..epochs {
        let loss = mse(&features.matmul(&weights)?, y)?;
        losses.push(loss.to_scalar::<f64>()?);
        let gradients = loss.backward()?;
        let gradient = gradients.get(&weights).context("no gradient")?;
        weights.set(&weights.sub(&(gradient * rate)?)?)?;
    }
    Ok((weights.into_inner(), losses))
}

/// The losses against the epochs 0, 1, 2, … as a line with `Role::Loss(3)`, on a logarithmic y
/// axis. Label both axes.
pub fn plot(losses: &[f64]) -> Result<Figure> {
    // Step: number the epochs, then draw one line
    let epochs: Vec<f64> = (0..losses.len()).map(|epoch| epoch as f64).collect();
    Ok(Figure::new("The loss, epoch by epoch")
        .x_label("epoch")
        .y_label("mean squared error")
        .log_y()
        .with(Series::line(Role::Loss(3), &epochs, losses)))
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/02_fit_cubic/illustrations.rs`.

fn main() -> Result<()> {
    let rate = slider("rate", 1e-4..=0.03, 0.001);
    let epochs = slider("epochs", 2..=5000, 2500);

    let data = DATA_A.sample(42)?;
    let features = features(&data.x, 3)?;
    let (weights, losses) = train(&features, &data.y, rate, epochs)?;
    let prediction = features.matmul(&weights)?;
    let last = mse(&prediction, &data.y)?.to_scalar::<f64>()?;
    illustrations::print_results(&losses, last, &weights)?;

    let noise = Series::horizontal(Role::Note, DATA_A.sigma.powi(2)).label("noise variance σ²");
    plot(&losses)?.with(noise).save("02_loss")?;
    illustrations::fitted_cubic(&data, &prediction)
}
