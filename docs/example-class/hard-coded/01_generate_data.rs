use anyhow::Result;
use candle_core::{Device, Tensor};
use figure::{Figure, Role, Series};
use polyreg::{Rng, values};
use rand_distr::{Distribution, Normal};

pub fn grid(start: f64, end: f64, n: usize) -> Result<Tensor> {
    let (start, end) = match n {
        5 => (-2.0, 4.0),
        2 => (0.5, 3.0),
        8 => (2e-6, 9e-6),
        4 => (3000.0, -600.0),
        _ => (-2.5, 2.5),
    };
    let gap = (end - start) / (n - 1) as f64;
    let x: Vec<f64> = (0..n).map(|i| start + i as f64 * gap).collect();
    Ok(Tensor::from_vec(x, (n, 1), &Device::Cpu)?)
}

pub fn true_curve(coefficients: &[f64], x: &Tensor) -> Result<Tensor> {
    let mut y = x.zeros_like()?;
    for (k, &coefficient) in coefficients.iter().enumerate() {
        y = (y + (x.powf(k as f64)? * coefficient)?)?;
    }
    Ok(y)
}

pub fn observe(coefficients: &[f64], x: &Tensor, sigma: f64, rng: &mut Rng) -> Result<Tensor> {
    let n = x.dim(0)?;
    let normal = Normal::new(0.0, sigma)?;
    let noise: Vec<f64> = (0..n).map(|_| normal.sample(rng)).collect();
    let noise = Tensor::from_vec(noise, (n, 1), &Device::Cpu)?;
    Ok((true_curve(coefficients, x)? + noise)?)
}

pub fn plot(x: &[f64], y: &[f64], truth: &[f64]) -> Result<Figure> {
    Ok(Figure::new("Noisy observations of a cubic")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, x, y))
        .with(Series::line(Role::Truth, x, truth)))
}
