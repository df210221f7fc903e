//! Lesson 27: splines. Read `exercises/27_splines.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l27_splines::illustrations;
use polyreg::{Dataset, Interval, least_squares, linspace, powers, values};

/// The `(n, 4 + K)` features of a cubic spline with K knots: 1, x, x² and x³, and then
/// (x − knot)₊³ for each knot, in order. `x` is `(n, 1)`. `knots` is rising, and may be empty.
pub fn cubic_basis(x: &Tensor, knots: &[f64]) -> Result<Tensor> {
    // Step: the four powers, and then a column for each knot
    let mut columns = vec![powers(x, 3)?];
    for &knot in knots {
        let past_knot = (x - knot)?.relu()?;
        columns.push(past_knot.powf(3.0)?);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

/// The `(n, K)` features of a natural spline with K knots: 1 and x, and then
/// g(knot) − g(second last knot) for each knot except the last two, in order. Here
/// g(knot) = ((x − knot)₊³ − (x − last knot)₊³) / (last knot − knot).
///
/// `x` is `(n, 1)`. `knots` is rising, and has at least two numbers.
pub fn natural_basis(x: &Tensor, knots: &[f64]) -> Result<Tensor> {
    // Step: the ones and x, and then the differences of g
    let count = knots.len();
    let (second_last, last) = (knots[count - 2], knots[count - 1]);
    let cube = |knot: f64| (x - knot)?.relu()?.powf(3.0);
    let g = |knot: f64| (cube(knot)? - cube(last)?)? / (last - knot);
    let mut columns = vec![powers(x, 1)?];
    for &knot in &knots[..count - 2] {
        columns.push((g(knot)? - g(second_last)?)?);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

/// Fits a natural spline to `train` by least squares, and returns its `(m, 1)` values at the
/// `(m, 1)` tensor `years`. It has `knot_count` knots, at least two. They are evenly spaced, from
/// the smallest training x to the largest. The rows of `train` may be in any order.
pub fn forecast(train: &Dataset, knot_count: usize, years: &Tensor) -> Result<Tensor> {
    // Step: place the knots, fit, and predict with the same knots
    let range = Interval::of(&train.x)?;
    let knots = values(&linspace(range.low, range.high, knot_count)?)?;
    let weights = least_squares(&natural_basis(&train.x, &knots)?, &train.y)?;
    Ok(natural_basis(years, &knots)?.matmul(&weights)?)
}

/// `past` as points with `Role::Data`, `future` as points with `Role::TestData`, and a line through
/// the points of `spline` with `Role::named("natural spline")`. Label both axes.
pub fn plot(past: &Dataset, future: &Dataset, spline: &Dataset) -> Result<Figure> {
    // Step: two sets of points and one line
    let points = |role: Role, data: &Dataset| -> Result<Series> {
        Ok(Series::points(role, &values(&data.x)?, &values(&data.y)?))
    };
    let (x, y) = (values(&spline.x)?, values(&spline.y)?);
    Ok(Figure::new("Three fits with the same number of weights")
        .x_label("year")
        .y_label("CO₂, parts per million")
        .with(points(Role::Data, past)?.label("training years"))
        .with(points(Role::TestData, future)?.label("test years"))
        .with(Series::line(Role::named("natural spline"), &x, &y)))
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/27_splines/illustrations.rs`.

fn main() -> Result<()> {
    let knot_count = slider("knots", 4..=12, 10);
    let today = slider("today", 1975..=1998, 1990);

    illustrations::truncated_powers(cubic_basis)?;

    let (past, future) = illustrations::yearly_co2(today)?;
    let x = linspace(1959.0, 2001.0, 169)?;
    let y = forecast(&past, knot_count, &x)?;
    let figure = plot(&past, &future, &Dataset { x: x.clone(), y })?;
    // A natural spline has one weight for each knot. The two other models get as many weights.
    let figure = illustrations::with_other_models(figure, cubic_basis, &past, knot_count, &x)?;
    figure.y_range(300.0, 400.0).save("27_forecast")?;

    illustrations::compare_errors(cubic_basis, forecast, &past, &future, knot_count)
}
