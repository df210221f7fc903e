//! A second answer to lesson 27, written from its page alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, least_squares, linspace, powers, values};

pub fn cubic_basis(x: &Tensor, knots: &[f64]) -> Result<Tensor> {
    let mut parts = vec![powers(x, 3)?];
    for &knot in knots {
        parts.push((x - knot)?.relu()?.powf(3.0)?);
    }
    Ok(Tensor::cat(&parts, 1)?)
}

pub fn natural_basis(x: &Tensor, knots: &[f64]) -> Result<Tensor> {
    let count = knots.len();
    let last = knots[count - 1];
    let cube = |knot: f64| (x - knot)?.relu()?.powf(3.0);
    let g = |knot: f64| (cube(knot)? - cube(last)?)? / (last - knot);
    let mut parts = vec![powers(x, 1)?];
    for &knot in &knots[..count - 2] {
        parts.push((g(knot)? - g(knots[count - 2])?)?);
    }
    Ok(Tensor::cat(&parts, 1)?)
}

pub fn forecast(train: &Dataset, knot_count: usize, years: &Tensor) -> Result<Tensor> {
    let range = Interval::of(&train.x)?;
    let knots = values(&linspace(range.low, range.high, knot_count)?)?;
    let weights = least_squares(&natural_basis(&train.x, &knots)?, &train.y)?;
    Ok(natural_basis(years, &knots)?.matmul(&weights)?)
}

pub fn plot(past: &Dataset, future: &Dataset, spline: &Dataset) -> Result<Figure> {
    let (past_x, past_y) = (values(&past.x)?, values(&past.y)?);
    let (future_x, future_y) = (values(&future.x)?, values(&future.y)?);
    let (x, y) = (values(&spline.x)?, values(&spline.y)?);
    Ok(Figure::new("A forecast of CO2")
        .x_label("year")
        .y_label("ppm")
        .with(Series::points(Role::Data, &past_x, &past_y))
        .with(Series::points(Role::TestData, &future_x, &future_y))
        .with(Series::line(Role::named("natural spline"), &x, &y)))
}

fn main() {}
