//! Lesson 23: real data, from a file to a forecast. Read `exercises/23_real_data.md` first.

use std::f64::consts::TAU;

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l23_real_data::illustrations::{self, rmse};
use polyreg::{
    CO2_CREDIT, CO2_CSV, Dataset, Interval, chebyshev, column, least_squares, linspace, values,
};

/// Reads a header, and then rows of three fields, `date,year,co2`. Lines end in `\n` or `\r\n`, and
/// the last line may have no ending. Returns `year` as x and `co2` as y, both `(n, 1)`, in the
/// order of the text.
///
/// A row whose `co2` is empty is left out. If any other `year` or `co2` is not a number, this
/// function returns an error.
pub fn parse(csv: &str) -> Result<Dataset> {
    todo!("step `parse`: skip the header and the missing weeks, and read the other lines")
}

/// Returns `(past, future)`: the rows whose x is before `year`, and the rows from `year` on, each
/// in their original order. `data.x` is increasing, and neither part is empty.
pub fn split(data: &Dataset, year: f64) -> Result<(Dataset, Dataset)> {
    todo!("step `split`: divide the rows by their date, without shuffling")
}

/// Fits a polynomial of this degree in the year x, plus multiples of sin 2πx and cos 2πx, to
/// `train`. Use one least-squares fit, with no penalty. Returns the `(m, 1)` predictions at the
/// `(m, 1)` tensor `years`. The rows of `train` may be in any order.
pub fn forecast(train: &Dataset, degree: usize, years: &Tensor) -> Result<Tensor> {
    todo!("step `forecast`: make the features in the same way to fit and to predict")
}

/// Draws `past` as points with `Role::Data`, and `future` as points with `Role::TestData`. For each
/// `(degree, curve)`, draws a line through the curve's points with `Role::Fit(degree)`. Label both
/// axes.
pub fn plot(past: &Dataset, future: &Dataset, curves: &[(usize, Dataset)]) -> Result<Figure> {
    todo!("step `plot`: draw the two sets of points, then a line for each curve")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/23_real_data/illustrations.rs`.

fn main() -> Result<()> {
    let today = f64::from(slider("today", 1975..=1998, 1990));
    let rival = slider("degree", 1..=9, 9);

    let data = parse(CO2_CSV)?;
    println!("{CO2_CREDIT}: {} readings", data.x.dim(0)?);
    let (past, future) = split(&data, today)?;
    // The degree is chosen on the last ten years of the past.
    let (earlier, later) = split(&past, today - 10.0)?;
    let chosen = illustrations::choose_degree(forecast, &past, (earlier, later))?;

    let years = linspace(1958.0, 2002.0, 44 * 12 + 1)?;
    let mut curves = Vec::new();
    for degree in [chosen, rival] {
        let on_past = rmse(forecast, &past, degree, &past)?;
        let on_future = rmse(forecast, &past, degree, &future)?;
        println!("Degree {degree}: training RMSE {on_past:.2}, test RMSE {on_future:.1}");
        let (x, y) = (years.clone(), forecast(&past, degree, &years)?);
        curves.push((degree, Dataset { x, y }));
    }
    let now = Series::vertical(Role::Note, today);
    let whole = plot(&past, &future, &curves)?.with(now);
    whole.y_range(290.0, 390.0).save("23_forecast")?;

    illustrations::close_up(split, forecast, plot, &past, &future, chosen, today)
}
