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
        let r = (y - &prediction)?;
        let col = features.narrow(1, j, 1)?;
        let z = average(&(&col * &r)?)?;
        let c = average(&col.sqr()?)?;
        if j == 0 {
            w[j] = z / c;
        } else {
            let top = soft_threshold(z, lambda * l1_share / 2.0)?;
            let bottom = c + lambda * (1.0 - l1_share);
            w[j] = top / bottom;
        }
    }
    column(&w)
}

pub fn zeroing_lambda(features: &Tensor, y: &Tensor, l1_share: f64) -> Result<f64> {
    let y_mean = average(y)?;
    let left = (y - y_mean)?;
    let mut biggest = 0.0;
    for j in 1..features.dim(1)? {
        let x_j = features.narrow(1, j, 1)?;
        let pull = average(&(&x_j * &left)?)?.abs();
        if pull > biggest {
            biggest = pull;
        }
    }
    Ok(2.0 / l1_share * biggest)
}

pub fn plot(lambdas: &[f64], path: &[Vec<f64>]) -> Result<Figure> {
    let mut figure = Figure::new("Path")
        .x_label("lambda")
        .y_label("weight")
        .log_x();
    for j in 1..path[0].len() {
        let mut ys = Vec::new();
        for i in 0..lambdas.len() {
            ys.push(path[i][j]);
        }
        figure = figure.with(Series::line(Role::numbered("weight", j), lambdas, &ys));
    }
    Ok(figure)
}
