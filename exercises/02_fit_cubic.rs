//! Lesson 02: fit a cubic by gradient descent. Read `exercises/02_fit_cubic.md` first.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use figure::{Figure, Role, Series, slider};
use lessons::l02_fit_cubic::illustrations;
use polyreg::{DATA_A, values};

/// The `(n, degree + 1)` matrix whose columns are 1, x, x², … for the `(n, 1)` tensor `x`.
pub fn features(x: &Tensor, degree: usize) -> Result<Tensor> {
    todo!("step `features`: make one column for each power, and join the columns")
}

/// The mean of the squared differences between two `(n, 1)` tensors, as a scalar tensor, whose
/// shape is `()`. Use tensor operations only, so that autograd can compute the gradient.
pub fn mse(prediction: &Tensor, y: &Tensor) -> Result<Tensor> {
    todo!("step `mse`: subtract, then square, then take the mean")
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
    todo!("step `train`: in each epoch, predict, record the loss and update the weights")
}

/// The losses against the epochs 0, 1, 2, … as a line with `Role::Loss(3)`, on a logarithmic y
/// axis. Label both axes.
pub fn plot(losses: &[f64]) -> Result<Figure> {
    todo!("step `plot`: number the epochs, then draw one line")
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
