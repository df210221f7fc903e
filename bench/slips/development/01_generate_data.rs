use anyhow::Result;
use candle_core::{Device, Tensor};
use figure::{Figure, Role, Series};
use polyreg::Rng;
use rand_distr::{Distribution, Normal};

pub fn grid(start: f64, end: f64, n: usize) -> Result<Tensor> {
    let step = (end - start) / (n - 1) as f64;
    let mut numbers = Vec::new();
    for i in 0..n {
        numbers.push(start + i as f64 * step);
    }
    Ok(Tensor::from_vec(numbers, (n, 1), &Device::Cpu)?)
}

pub fn true_curve(coefficients: &[f64], x: &Tensor) -> Result<Tensor> {
    let mut total = x.zeros_like()?;
    for k in 0..coefficients.len() {
        let power = x.powf(k as f64)?;
        let term = (&power * coefficients[k])?;
        total = (&total + &term)?;
    }
    Ok(total)
}

pub fn observe(coefficients: &[f64], x: &Tensor, sigma: f64, rng: &mut Rng) -> Result<Tensor> {
    let rows = x.dim(0)?;
    let normal = Normal::new(0.0, sigma)?;
    let mut draws = Vec::new();
    for _ in 0..rows {
        let draw: f64 = normal.sample(rng);
        draws.push(draw);
    }
    let noise = Tensor::from_vec(draws, (rows, 1), &Device::Cpu)?;
    let clean = true_curve(coefficients, x)?;
    Ok((&clean + &noise)?)
}

pub fn plot(x: &[f64], y: &[f64], truth: &[f64]) -> Result<Figure> {
    let figure = Figure::new("My data")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, x, y))
        .with(Series::line(Role::Truth, x, truth));
    Ok(figure)
}
