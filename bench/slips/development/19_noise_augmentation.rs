use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Rng, matrix, mse, normal, powers, values};

pub fn augment(
    data: &Dataset,
    degree: usize,
    copies: usize,
    on_x: f64,
    on_features: f64,
    x_rng: &mut Rng,
    feature_rng: &mut Rng,
) -> Result<Dataset> {
    let x = data.x.repeat((copies, 1))?;
    let y = data.y.repeat((copies, 1))?;
    let rows = x.dim(0)?;
    let x_noise = (normal(x_rng, rows, 1)? * on_x)?;
    let shaken = (&x + &x_noise)?;
    let features = powers(&shaken, degree)?;
    let noise = (normal(feature_rng, rows, degree)? * on_features)?;
    let padded = noise.pad_with_zeros(1, 1, 0)?;
    let noisy = (&features + &padded)?;
    Ok(Dataset { x: noisy, y })
}

pub fn expected_loss(features: &Tensor, y: &Tensor, weights: &Tensor, s: f64) -> Result<f64> {
    let loss = mse(&features.matmul(weights)?, y)?;
    let w = values(weights)?;
    let mut sum = 0.0;
    for j in 1..w.len() {
        sum += w[j] * w[j];
    }
    Ok(loss + s * s * sum)
}

pub fn shifted_copies(features: &Tensor, y: &Tensor, s: f64) -> Result<Dataset> {
    let d = features.dim(1)? - 1;
    let shift = s * (d as f64).sqrt();
    let mut parts = Vec::new();
    for j in 1..=d {
        let mut numbers = vec![0.0; d + 1];
        numbers[j] = shift;
        let row = matrix(&numbers, 1, d + 1)?;
        parts.push(features.broadcast_add(&row)?);
        parts.push(features.broadcast_sub(&row)?);
    }
    let all_x = Tensor::cat(&parts, 0)?;
    let all_y = y.repeat((2 * d, 1))?;
    Ok(Dataset { x: all_x, y: all_y })
}

pub fn plot(copies: &[usize], on_x: &[f64], on_features: &[f64]) -> Result<Figure> {
    let mut xs = Vec::new();
    for i in 0..copies.len() {
        xs.push(copies[i] as f64);
    }
    let first = Series::line(Role::named("noise on x"), &xs, on_x);
    let second = Series::line(Role::named("noise on the features"), &xs, on_features);
    let figure = Figure::new("Noise")
        .x_label("copies")
        .y_label("distance")
        .log_x()
        .log_y()
        .with(first)
        .with(second);
    Ok(figure)
}
