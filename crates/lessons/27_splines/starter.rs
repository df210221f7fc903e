//! Lesson 27: splines. Read `exercises/27_splines.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l27_splines::illustrations;
use polyreg::{Dataset, Interval, least_squares, linspace, powers, values};

/// The `(n, 4 + K)` features of a cubic spline with K knots: 1, x, x² and x³, and then
/// (x − knot)₊³ for each knot, in order. `x` is `(n, 1)`. `knots` is rising, and may be empty.
pub fn cubic_basis(x: &Tensor, knots: &[f64]) -> Result<Tensor> {
    todo!("step `cubic_basis`: the four powers, and then a column for each knot")
}

/// The `(n, K)` features of a natural spline with K knots: 1 and x, and then
/// g(knot) − g(second last knot) for each knot except the last two, in order. Here
/// g(knot) = ((x − knot)₊³ − (x − last knot)₊³) / (last knot − knot).
///
/// `x` is `(n, 1)`. `knots` is rising, and has at least two numbers.
pub fn natural_basis(x: &Tensor, knots: &[f64]) -> Result<Tensor> {
    todo!("step `natural_basis`: the ones and x, and then the differences of g")
}

/// Fits a natural spline to `train` by least squares, and returns its `(m, 1)` values at the
/// `(m, 1)` tensor `years`. It has `knot_count` knots, at least two. They are evenly spaced, from
/// the smallest training x to the largest. The rows of `train` may be in any order.
pub fn forecast(train: &Dataset, knot_count: usize, years: &Tensor) -> Result<Tensor> {
    todo!("step `forecast`: place the knots, fit, and predict with the same knots")
}

/// `past` as points with `Role::Data`, `future` as points with `Role::TestData`, and a line through
/// the points of `spline` with `Role::named("natural spline")`. Label both axes.
pub fn plot(past: &Dataset, future: &Dataset, spline: &Dataset) -> Result<Figure> {
    todo!("step `plot`: two sets of points and one line")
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
