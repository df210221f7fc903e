use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, mse, values};

fn loss_at(features: &Tensor, y: &Tensor, w: &Tensor) -> Result<f64> {
    let prediction = features.matmul(w)?;
    mse(&prediction, y)
}

pub fn finite_difference(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    h: f64,
) -> Result<Tensor> {
    let before = loss_at(features, y, weights)?;
    let mut numbers = values(weights)?;
    let mut slopes = Vec::new();
    for j in 0..numbers.len() {
        let old = numbers[j];
        numbers[j] = old + h;
        let after = loss_at(features, y, &column(&numbers)?)?;
        slopes.push((after - before) / h);
        numbers[j] = old;
    }
    column(&slopes)
}

pub fn gradient(features: &Tensor, y: &Tensor, weights: &Tensor) -> Result<Tensor> {
    let n = features.dim(0)?;
    let y_hat = features.matmul(weights)?;
    let residuals = (&y_hat - y)?;
    let sums = features.t()?.matmul(&residuals)?;
    let factor = 2.0 / n as f64;
    Ok((sums * factor)?)
}

pub fn descend(
    features: &Tensor,
    y: &Tensor,
    start: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
    let mut w = start.clone();
    let mut losses = Vec::new();
    for _ in 0..epochs {
        losses.push(loss_at(features, y, &w)?);
        let g = gradient(features, y, &w)?;
        let step = (g * rate)?;
        w = (&w - &step)?;
    }
    Ok((w, losses))
}

pub fn plot(by_hand: &Tensor, autograd: &Tensor, measured: &Tensor) -> Result<Figure> {
    let a = values(by_hand)?;
    let b = values(autograd)?;
    let c = values(measured)?;
    let figure = Figure::new("Gradients")
        .x_label("weight")
        .y_label("slope")
        .with(Series::bars(Role::named("by hand"), &a))
        .with(Series::bars(Role::named("autograd"), &b))
        .with(Series::bars(Role::named("finite difference"), &c));
    Ok(figure)
}
