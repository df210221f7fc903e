use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, values};

pub fn soft_threshold(z: f64, threshold: f64) -> Result<f64> {
    if z > threshold {
        Ok(z - threshold)
    } else if z < -threshold {
        Ok(z + threshold)
    } else {
        Ok(0.0)
    }
}

fn average(t: &Tensor) -> Result<f64> {
    Ok(t.mean_all()?.to_scalar::<f64>()?)
}

pub fn sweep(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    lambda: f64,
    l1_share: f64,
) -> Result<Tensor> {
    let mut w = values(weights)?;
    for j in 0..w.len() {
        w[j] = 0.0;
        let prediction = features.matmul(&column(&w)?)?;
        let left = (y - &prediction)?;
        let col = features.narrow(1, j, 1)?;
        let z = average(&(&col * &left)?)?;
        let c = average(&(&col * &col)?)?;
        let strength = if j == 0 { 0.0 } else { lambda };
        let top = soft_threshold(z, strength * l1_share / 2.0)?;
        let bottom = c + strength * (1.0 - l1_share);
        w[j] = top / bottom;
    }
    column(&w)
}

pub fn zeroing_lambda(features: &Tensor, y: &Tensor, l1_share: f64) -> Result<f64> {
    let rows = features.to_vec2::<f64>()?;
    let ys = values(y)?;
    let mean = average(y)?;
    let mut strongest = 0.0;
    for j in 1..rows[0].len() {
        let mut pull = 0.0;
        for i in 0..rows.len() {
            pull += rows[i][j] * (ys[i] - mean);
        }
        pull /= rows.len() as f64;
        if pull.abs() > strongest {
            strongest = pull.abs();
        }
    }
    Ok(2.0 / l1_share * strongest)
}

pub fn plot(lambdas: &[f64], path: &[Vec<f64>]) -> Result<Figure> {
    let mut figure = Figure::new("Paths")
        .x_label("lambda")
        .y_label("weight")
        .log_x();
    for j in 1..path[0].len() {
        let mut line = Vec::new();
        for i in 0..lambdas.len() {
            line.push(path[i][j]);
        }
        figure = figure.with(Series::line(Role::numbered("weight", j), lambdas, &line));
    }
    Ok(figure)
}
