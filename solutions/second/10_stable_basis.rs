//! Lesson 10 on plain numbers, with the doubling formulas and the normal equations.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, column, matrix, solve, values};

pub fn to_unit(x: &Tensor, interval: Interval) -> Result<Tensor> {
    let Interval { low, high } = interval;
    let mapped = values(x)?
        .into_iter()
        .map(|x| 2.0 * (x - low) / (high - low) - 1.0);
    column(&mapped.collect::<Vec<_>>())
}

fn chebyshev_at(k: usize, t: f64) -> f64 {
    match k {
        0 => 1.0,
        1 => t,
        _ => 2.0 * chebyshev_at(k / 2, t) * chebyshev_at(k - k / 2, t) - chebyshev_at(k % 2, t),
    }
}

pub fn chebyshev_features(t: &Tensor, degree: usize) -> Result<Tensor> {
    let row = |t| (0..=degree).map(move |k| chebyshev_at(k, t));
    let numbers: Vec<f64> = values(t)?.into_iter().flat_map(row).collect();
    matrix(&numbers, t.dim(0)?, degree + 1)
}

pub fn fit_and_predict(train: &Dataset, degree: usize, new_x: &Tensor) -> Result<Tensor> {
    let low = train.x.min_all()?.to_scalar()?;
    let high = train.x.max_all()?.to_scalar()?;
    let basis = |x| chebyshev_features(&to_unit(x, Interval { low, high })?, degree);
    let (old, new) = (basis(&train.x)?, basis(new_x)?);
    let weights = solve(&old.t()?.matmul(&old)?, &old.t()?.matmul(&train.y)?)?;
    Ok(new.matmul(&weights)?)
}

pub fn plot(x: &Tensor, features: &Tensor) -> Result<Figure> {
    let mut figure = Figure::new("Basis").x_label("input").y_label("value");
    for (k, y) in features.t()?.to_vec2()?.iter().enumerate().rev() {
        figure = figure.with(Series::line(Role::numbered("column", k), &values(x)?, y));
    }
    Ok(figure)
}

fn main() {}
