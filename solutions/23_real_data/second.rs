//! A second answer to lesson 23, written from its page and starter alone.

use std::f64::consts::TAU;

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, column, least_squares, matrix, values};

/// Reads a header, and then rows of three fields, `date,year,co2`. Lines end in `\n` or `\r\n`; the
/// last may end in neither. Returns `year` as x and `co2` as y, both `(n, 1)`, in the text's order.
///
/// A row whose `co2` is empty is left out. Any other `year` or `co2` that is not a number makes
/// this return an error.
pub fn parse(csv: &str) -> Result<Dataset> {
    let (mut years, mut readings) = (Vec::new(), Vec::new());
    for line in csv.split_terminator('\n').skip(1) {
        let (rest, co2) = line.trim_end().rsplit_once(',').context("no co2 field")?;
        let (_, year) = rest.split_once(',').context("no year field")?;
        let year: f64 = year
            .parse()
            .with_context(|| format!("bad year in {line}"))?;
        if !co2.is_empty() {
            years.push(year);
            readings.push(
                co2.parse::<f64>()
                    .with_context(|| format!("bad co2 in {line}"))?,
            );
        }
    }
    Ok(Dataset {
        x: column(&years)?,
        y: column(&readings)?,
    })
}

/// `(past, future)`: the rows whose x is before `year`, and those from `year` on, each in their
/// order. `data.x` is rising, and there are rows on both sides.
pub fn split(data: &Dataset, year: f64) -> Result<(Dataset, Dataset)> {
    let cut = values(&data.x)?.partition_point(|&t| t < year);
    let part = |start, count| -> Result<Dataset> {
        Ok(Dataset {
            x: data.x.narrow(0, start, count)?,
            y: data.y.narrow(0, start, count)?,
        })
    };
    Ok((part(0, cut)?, part(cut, data.x.dim(0)? - cut)?))
}

/// Fits a polynomial of this degree in the year t, plus multiples of sin 2πt and cos 2πt, to
/// `train`: one least-squares fit, with no penalty. Returns its `(m, 1)` values at the `(m, 1)`
/// tensor `years`.
pub fn forecast(train: &Dataset, degree: usize, years: &Tensor) -> Result<Tensor> {
    let known = values(&train.x)?;
    let n = known.len() as f64;
    let mean = known.iter().sum::<f64>() / n;
    let spread = (known.iter().map(|t| (t - mean).powi(2)).sum::<f64>() / n).sqrt();
    let features = |times: &[f64]| {
        let mut numbers = Vec::new();
        for t in times {
            let (sin, cos) = (TAU * t.fract()).sin_cos();
            numbers.extend([cos, sin]);
            numbers.extend((0..=degree).map(|d| ((t - mean) / spread).powi(d as i32)));
        }
        matrix(&numbers, times.len(), degree + 3)
    };
    let weights = least_squares(&features(&known)?, &train.y)?;
    Ok(features(&values(years)?)?.matmul(&weights)?)
}

/// `past` as points with `Role::Data`, and `future` as points with `Role::TestData`. For each
/// `(degree, curve)`, a line through the curve's points with `Role::Fit(degree)`. Label both axes.
pub fn plot(past: &Dataset, future: &Dataset, curves: &[(usize, Dataset)]) -> Result<Figure> {
    let mut figure = Figure::new("Keeling").x_label("year").y_label("ppm");
    for (degree, curve) in curves {
        figure = figure.with(Series::line(
            Role::Fit(*degree),
            &values(&curve.x)?,
            &values(&curve.y)?,
        ));
    }
    for (role, data) in [(Role::TestData, future), (Role::Data, past)] {
        figure = figure.with(Series::points(role, &values(&data.x)?, &values(&data.y)?));
    }
    Ok(figure)
}

fn main() {}
