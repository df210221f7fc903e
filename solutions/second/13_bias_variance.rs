//! Lesson 13 on plain numbers, with fits on raw powers.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, least_squares, powers, values};

fn mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    numbers.sum::<f64>() / count
}

pub fn many_fits(samples: &[Dataset], degree: usize, x: &Tensor) -> Result<Tensor> {
    let fit = |sample: &Dataset| least_squares(&powers(&sample.x, degree)?, &sample.y);
    let weights = samples.iter().map(fit).collect::<Result<Vec<_>>>()?;
    Ok(powers(x, degree)?.matmul(&Tensor::cat(&weights, 1)?)?)
}

pub fn variance(predictions: &Tensor) -> Result<f64> {
    let of_row =
        |row: &Vec<f64>| mean(row.iter().map(|p| p * p)) - mean(row.iter().copied()).powi(2);
    Ok(mean(predictions.to_vec2()?.iter().map(of_row)))
}

pub fn bias_and_error(predictions: &Tensor, truth: &Tensor, y: &Tensor) -> Result<(f64, f64)> {
    let (rows, truth, y) = (predictions.to_vec2::<f64>()?, values(truth)?, values(y)?);
    let bias = |i: usize| mean(rows[i].iter().map(|p| truth[i] - p)).powi(2);
    let error = |i: usize| mean(rows[i].iter().map(|p| (y[i] - p).powi(2)));
    Ok((mean((0..y.len()).map(bias)), mean((0..y.len()).map(error))))
}

pub fn plot(
    degrees: &[usize],
    bias_squared: &[f64],
    variance: &[f64],
    sigma: f64,
) -> Result<Figure> {
    let x = Vec::from_iter(degrees.iter().map(|&d| d as f64));
    let sum = Vec::from_iter(
        variance
            .iter()
            .zip(bias_squared)
            .map(|(v, b)| sigma.powi(2) + v + b),
    );
    let mut figure = Figure::new("Parts").x_label("d").y_label("error");
    for (name, y) in [
        ("sum", &sum[..]),
        ("variance", variance),
        ("bias squared", bias_squared),
    ] {
        figure = figure.with(Series::line(Role::named(name), &x, y).with_dots());
    }
    Ok(figure)
}

fn main() {}
