//! One number at a time, with no draw where the deviation is zero.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Rng, column, matrix, mse, values};
use rand_distr::{Distribution, Normal};

fn shaken(value: f64, deviation: f64, rng: &mut Rng) -> Result<f64> {
    match deviation > 0.0 {
        true => Ok(Normal::new(value, deviation)?.sample(rng)),
        false => Ok(value),
    }
}

fn dataset(cells: &[f64], y: &[f64]) -> Result<Dataset> {
    Ok(Dataset {
        x: matrix(cells, y.len(), cells.len() / y.len())?,
        y: column(y)?,
    })
}

pub fn augment(
    data: &Dataset,
    degree: usize,
    copies: usize,
    on_x: f64,
    on_features: f64,
    x_rng: &mut Rng,
    feature_rng: &mut Rng,
) -> Result<Dataset> {
    let mut cells = Vec::new();
    for x in values(&data.x)?.repeat(copies) {
        let x = shaken(x, on_x, x_rng)?;
        cells.push(1.0);
        for k in 1..=degree {
            cells.push(shaken(x.powi(k as i32), on_features, feature_rng)?);
        }
    }
    dataset(&cells, &values(&data.y)?.repeat(copies))
}

pub fn expected_loss(features: &Tensor, y: &Tensor, weights: &Tensor, s: f64) -> Result<f64> {
    let shifted = shifted_copies(features, y, s)?;
    mse(&shifted.x.matmul(weights)?, &shifted.y)
}

pub fn shifted_copies(features: &Tensor, y: &Tensor, s: f64) -> Result<Dataset> {
    let rows = features.to_vec2::<f64>()?;
    let d = rows[0].len() - 1;
    let mut cells = Vec::new();
    for copy in 0..2 * d {
        for mut row in rows.clone() {
            row[1 + copy / 2] += [1.0, -1.0][copy % 2] * (s * s * d as f64).sqrt();
            cells.extend(row);
        }
    }
    dataset(&cells, &values(y)?.repeat(2 * d))
}

pub fn plot(copies: &[usize], on_x: &[f64], on_features: &[f64]) -> Result<Figure> {
    let counts = Vec::from_iter(copies.iter().map(|count| *count as f64));
    let mut figure = Figure::new("Distance").log_y().log_x();
    for (name, y) in [("noise on x", on_x), ("noise on the features", on_features)] {
        figure = figure.with(Series::line(Role::named(name), &counts, y));
    }
    Ok(figure.x_label("copies").y_label("gap"))
}

fn main() {}
