//! A second answer to lesson 13, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, mse};

/// Fits this degree exactly to each of the m `samples`, and evaluates every fit at the `(n, 1)`
/// tensor `x`. Returns an `(n, m)` matrix: a row for each x, and a column for each fit, in order.
pub fn many_fits(samples: &[Dataset], degree: usize, x: &Tensor) -> Result<Tensor> {
    let mut rows = Vec::new();
    for sample in samples {
        rows.push(
            Polynomial::fit(&sample.x, &sample.y, degree)?
                .predict(x)?
                .flatten_all()?,
        );
    }
    Ok(Tensor::stack(&rows, 0)?.t()?)
}

/// How much the fits disagree. At each x, a row of the `(n, m)` matrix `predictions`, takes the
/// variance of the m fits, dividing by m. Returns the mean of these n variances.
pub fn variance(predictions: &Tensor) -> Result<f64> {
    let rows = predictions.to_vec2::<f64>()?;
    let mut total = 0.0;
    for row in &rows {
        let m = row.len() as f64;
        let mean = row.iter().sum::<f64>() / m;
        total += row.iter().map(|p| p * p).sum::<f64>() / m - mean * mean;
    }
    Ok(total / rows.len() as f64)
}

/// `(bias², test error)` of the `(n, m)` matrix `predictions`. At the same n points, the `(n, 1)`
/// tensors `truth` and `y` hold the true curve and noisy observations of it.
///
/// Bias² is the mean squared distance from the average fit to the true curve. The test error is
/// each single fit's mean squared error on the observations, averaged over the fits.
pub fn bias_and_error(predictions: &Tensor, truth: &Tensor, y: &Tensor) -> Result<(f64, f64)> {
    let average = predictions.mean_keepdim(1)?;
    // The single fits' error is the average fit's error plus their variance.
    Ok((
        mse(truth, &average)?,
        mse(y, &average)? + variance(predictions)?,
    ))
}

/// Over the degrees, on linear axes, three lines: `Role::named("bias squared")`,
/// `Role::named("variance")`, and `Role::named("sum")` for bias² + variance + σ², where `sigma` is
/// the standard deviation of the noise. Label both axes.
pub fn plot(
    degrees: &[usize],
    bias_squared: &[f64],
    variance: &[f64],
    sigma: f64,
) -> Result<Figure> {
    let x: Vec<f64> = degrees.iter().map(|&d| d as f64).collect();
    let parts = bias_squared.iter().zip(variance);
    let sum: Vec<f64> = parts.map(|(b, v)| sigma * sigma + v + b).collect();
    let lines = [
        ("sum", &sum[..]),
        ("variance", variance),
        ("bias squared", bias_squared),
    ];
    let figure = Figure::new("Parts").x_label("d").y_label("error");
    Ok(lines.into_iter().fold(figure, |figure, (name, y)| {
        figure.with(Series::line(Role::named(name), &x, y).with_dots())
    }))
}

fn main() {}
