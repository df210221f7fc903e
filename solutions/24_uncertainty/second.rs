//! A second answer to lesson 24, which goes by the fit's response to each point.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Scaler, column, least_squares, matrix, solve, values};

pub type Band = Vec<(f64, f64)>;

pub fn standard_errors(features: &Tensor, y: &Tensor, at: &Tensor) -> Result<(f64, Vec<f64>)> {
    let (n, p) = features.dims2()?;
    let residuals = values(&(y - features.matmul(&least_squares(features, y)?)?)?)?;
    let variance = residuals.iter().map(|r| r * r).sum::<f64>() / (n - p) as f64;
    let mut sums = vec![0.0; at.dim(0)?];
    for i in 0..n {
        let mut nudge = vec![0.0; n];
        nudge[i] = 1.0;
        let response = at.matmul(&least_squares(features, &column(&nudge)?)?)?;
        for (sum, moved) in sums.iter_mut().zip(values(&response)?) {
            *sum += variance * moved * moved;
        }
    }
    Ok((variance.sqrt(), sums.into_iter().map(f64::sqrt).collect()))
}

pub fn bootstrap(
    features: &Tensor,
    y: &Tensor,
    at: &Tensor,
    resamples: &[Vec<usize>],
) -> Result<Vec<f64>> {
    let mut cells = Vec::new();
    for resample in resamples {
        let mut counts = vec![0.0; y.dim(0)?];
        resample.iter().for_each(|&row| counts[row] += 1.0);
        let weighted = features.broadcast_mul(&column(&counts)?)?.t()?;
        let weights = solve(&weighted.matmul(features)?, &weighted.matmul(y)?)?;
        cells.extend(values(&at.matmul(&weights)?)?);
    }
    values(&Scaler::fit(&matrix(&cells, resamples.len(), at.dim(0)?)?)?.scale)
}

pub fn bands(fit: &[f64], errors: &[f64], s: f64, t: f64) -> Result<(Band, Band)> {
    let band = |noise: f64| {
        let half = |i: usize| t * errors[i].hypot(noise);
        let edges = |i: usize| (fit[i] - half(i), fit[i] + half(i));
        (0..fit.len()).map(edges).collect()
    };
    Ok((band(0.0), band(s)))
}

pub fn plot(data: &Dataset, x: &[f64], confidence: &Band, prediction: &Band) -> Result<Figure> {
    let edge = |name, band: &Band, side: fn(&(f64, f64)) -> f64| {
        Series::line(Role::named(name), x, &Vec::from_iter(band.iter().map(side)))
    };
    let (data_x, data_y) = (values(&data.x)?, values(&data.y)?);
    Ok(Figure::new("Bands")
        .with(edge("prediction", prediction, |pair| pair.1).dashed())
        .with(edge("confidence", confidence, |pair| pair.1))
        .with(edge("confidence", confidence, |pair| pair.0))
        .with(edge("prediction", prediction, |pair| pair.0).dashed())
        .with(Series::points(Role::Data, &data_x, &data_y))
        .x_label("input")
        .y_label("output"))
}

fn main() {}
