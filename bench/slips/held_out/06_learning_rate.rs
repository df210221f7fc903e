use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{gradient_descent, symmetric_eigen};

pub fn sweep(features: &Tensor, y: &Tensor, rates: &[f64], epochs: usize) -> Result<Vec<f64>> {
    let mut results = Vec::new();
    for i in 0..rates.len() {
        let losses = gradient_descent(features, y, rates[i], epochs)?.losses;
        let last = losses[losses.len() - 1];
        results.push(last);
    }
    Ok(results)
}

pub fn hessian(features: &Tensor) -> Result<Tensor> {
    let n = features.dim(0)?;
    let product = features.t()?.matmul(features)?;
    let factor = 2.0 / n as f64;
    Ok((product * factor)?)
}

pub fn largest_stable_rate(hessian: &Tensor) -> Result<f64> {
    let (eigenvalues, _vectors) = symmetric_eigen(hessian)?;
    let biggest = eigenvalues[0];
    Ok(2.0 / biggest)
}

pub fn plot(rates: &[f64], losses: &[f64], limit: f64) -> Result<Figure> {
    let curve = Series::line(Role::TrainingError, rates, losses);
    let marker = Series::vertical(Role::named("limit"), limit);
    Ok(Figure::new("Rates")
        .x_label("rate")
        .y_label("loss")
        .log_x()
        .log_y()
        .with(curve)
        .with(marker))
}
