use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, elastic_net, matrix, ridge, values};

fn centre(features: &Tensor) -> Result<Tensor> {
    let means = features.mean_keepdim(0)?;
    Ok(features.broadcast_sub(&means)?)
}

pub fn penalty(features: &Tensor, weights: &Tensor, lambda: f64, q: f64) -> Result<f64> {
    let phi = centre(features)?;
    let parts = phi.broadcast_mul(&weights.t()?)?;
    let sizes = parts.abs()?.powf(q)?;
    let total = sizes.mean(0)?.sum_all()?.to_scalar::<f64>()?;
    Ok(lambda * total)
}

pub fn spreads(features: &Tensor, q: f64) -> Result<Vec<f64>> {
    let rows = centre(features)?.to_vec2::<f64>()?;
    let (n, p) = features.dims2()?;
    let mut result = Vec::new();
    for j in 0..p {
        let mut sum = 0.0;
        for i in 0..n {
            sum += rows[i][j].abs().powf(q);
        }
        let mean = sum / n as f64;
        result.push(mean.powf(1.0 / q));
    }
    Ok(result)
}

pub fn fit(features: &Tensor, y: &Tensor, lambda: f64, q: f64) -> Result<Tensor> {
    let mut s = spreads(features, q)?;
    s[0] = 1.0;
    let scaled = features.broadcast_div(&matrix(&s, 1, s.len())?)?;
    let v = if q == 2.0 {
        ridge(&scaled, y, lambda)?
    } else {
        elastic_net(&scaled, y, lambda, 1.0)?
    };
    let mut w = values(&v)?;
    for j in 1..w.len() {
        w[j] /= s[j];
    }
    column(&w)
}

pub fn plot(factors: &[f64], plain: &[f64], l1: &[f64], l2: &[f64]) -> Result<Figure> {
    Ok(Figure::new("Units")
        .x_label("factor")
        .y_label("error")
        .log_x()
        .log_y()
        .with(Series::line(Role::named("plain ridge"), factors, plain))
        .with(Series::line(Role::numbered("L", 1), factors, l1))
        .with(Series::line(Role::numbered("L", 2), factors, l2)))
}
