use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, mse, values};

pub fn finite_difference(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    h: f64,
) -> Result<Tensor> {
    let before = mse(&features.matmul(weights)?, y)?;
    let mut w = values(weights)?;
    let mut slopes = Vec::new();
    for j in 0..w.len() {
        let old = w[j];
        w[j] = old + h;
        let after = mse(&features.matmul(&column(&w)?)?, y)?;
        slopes.push((after - before) / h);
        w[j] = old;
    }
    column(&slopes)
}

pub fn gradient(features: &Tensor, y: &Tensor, weights: &Tensor) -> Result<Tensor> {
    let n = features.dim(0)? as f64;
    let prediction = features.matmul(weights)?;
    let residuals = (&prediction - y)?;
    let sums = features.t()?.matmul(&residuals)?;
    Ok((sums * (2.0 / n))?)
}

pub fn descend(
    features: &Tensor,
    y: &Tensor,
    start: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
    let mut current = start.clone();
    let mut losses = Vec::new();
    for _ in 0..epochs {
        let loss = mse(&features.matmul(&current)?, y)?;
        losses.push(loss);
        let g = gradient(features, y, &current)?;
        let step = (g * rate)?;
        current = (&current - &step)?;
    }
    Ok((current, losses))
}

pub fn plot(by_hand: &Tensor, autograd: &Tensor, measured: &Tensor) -> Result<Figure> {
    let a = Series::bars(Role::named("by hand"), &values(by_hand)?);
    let b = Series::bars(Role::named("autograd"), &values(autograd)?);
    let c = Series::bars(Role::named("finite difference"), &values(measured)?);
    Ok(Figure::new("Gradients")
        .x_label("weight")
        .y_label("slope")
        .with(a)
        .with(b)
        .with(c))
}
