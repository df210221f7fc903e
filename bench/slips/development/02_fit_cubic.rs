use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use figure::{Figure, Role, Series};

pub fn features(x: &Tensor, degree: usize) -> Result<Tensor> {
    let mut columns = Vec::new();
    for k in 0..=degree {
        columns.push(x.powf(k as f64)?);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

pub fn mse(prediction: &Tensor, y: &Tensor) -> Result<Tensor> {
    let diff = (prediction - y)?;
    let squared = diff.sqr()?;
    Ok(squared.mean_all()?)
}

pub fn train(
    features: &Tensor,
    y: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
    let p = features.dim(1)?;
    let w = Var::zeros((p, 1), DType::F64, &Device::Cpu)?;
    let mut losses = Vec::new();
    for _ in 0..epochs {
        let prediction = features.matmul(&w)?;
        let loss = mse(&prediction, y)?;
        losses.push(loss.to_scalar::<f64>()?);
        let gradients = loss.backward()?;
        let gradient = gradients.get(&w).context("no gradient")?;
        let step = (gradient * rate)?;
        let new_w = w.sub(&step)?;
        w.set(&new_w)?;
    }
    Ok((w.into_inner(), losses))
}

pub fn plot(losses: &[f64]) -> Result<Figure> {
    let mut xs = Vec::new();
    for i in 0..losses.len() {
        xs.push(i as f64);
    }
    let figure = Figure::new("Loss")
        .x_label("epoch")
        .y_label("loss")
        .log_y()
        .with(Series::line(Role::Loss(3), &xs, losses));
    Ok(figure)
}
