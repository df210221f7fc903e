//! A second answer to lesson 27, which works on plain numbers.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, least_squares, matrix, values};

fn truncated_cube(t: f64, knot: f64) -> f64 {
    if t > knot { (t - knot).powi(3) } else { 0.0 }
}

pub fn cubic_basis(x: &Tensor, knots: &[f64]) -> Result<Tensor> {
    let mut cells = Vec::new();
    for t in values(x)? {
        cells.extend([1.0, t, t * t, t * t * t]);
        cells.extend(knots.iter().map(|&knot| truncated_cube(t, knot)));
    }
    matrix(&cells, x.dim(0)?, knots.len() + 4)
}

pub fn natural_basis(x: &Tensor, knots: &[f64]) -> Result<Tensor> {
    let mut inner = knots.to_vec();
    let end = inner.remove(knots.len() - 1);
    let mut cells = Vec::new();
    for t in values(x)? {
        let mut g = Vec::new();
        for &knot in &inner {
            g.push((truncated_cube(t, knot) - truncated_cube(t, end)) / (end - knot));
        }
        let shared = g.remove(g.len() - 1);
        cells.extend([1.0, t]);
        cells.extend(g.iter().map(|value| value - shared));
    }
    matrix(&cells, x.dim(0)?, knots.len())
}

pub fn forecast(train: &Dataset, knot_count: usize, years: &Tensor) -> Result<Tensor> {
    let first = train.x.min_all()?.to_scalar::<f64>()?;
    let last = train.x.max_all()?.to_scalar::<f64>()?;
    // In units of the gap between two knots, the knots are 0, 1, 2, …
    let gap = (last - first) / (knot_count - 1) as f64;
    let knots: Vec<f64> = (0..knot_count).map(|j| j as f64).collect();
    let features = |t: &Tensor| natural_basis(&((t - first)? / gap)?, &knots);
    let weights = least_squares(&features(&train.x)?, &train.y)?;
    Ok(features(years)?
        .broadcast_mul(&weights.t()?)?
        .sum_keepdim(1)?)
}

pub fn plot(past: &Dataset, future: &Dataset, spline: &Dataset) -> Result<Figure> {
    let role = Role::named("natural spline");
    let curve = Series::line(role, &values(&spline.x)?, &values(&spline.y)?);
    let mut figure = Figure::new("CO2").y_label("ppm").x_label("t").with(curve);
    for (data, role) in [(future, Role::TestData), (past, Role::Data)] {
        figure = figure.with(Series::points(role, &values(&data.x)?, &values(&data.y)?));
    }
    Ok(figure)
}

fn main() {}
