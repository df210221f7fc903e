use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use figure::{Figure, Role, Series};
use polyreg::{DATA_A, values};

pub fn features(x: &Tensor, degree: usize) -> Result<Tensor> {
    let mut columns = Vec::new();
    for k in 0..=degree {
        columns.push(x.powf(k as f64)?);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

pub fn mse(prediction: &Tensor, y: &Tensor) -> Result<Tensor> {
    Ok((prediction - y)?.sqr().mean_all()?)
}

pub fn train(
    features: &Tensor,
    y: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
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

pub fn plot(losses: &[f64]) -> Result<Figure> {
    let epochs: Vec<f64> = (0..losses.len()).map(|epoch| epoch as f64).collect();
    Ok(Figure::new("The loss falls fast, then slowly")
        .x_label("epoch")
        .y_label("mean squared error")
        .log_y()
        .with(Series::line(Role::Loss(3), &epochs, losses)))
}
