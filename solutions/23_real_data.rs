//! Lesson 23: real data, from a file to a forecast. Read `exercises/23_real_data.md` first.

use std::f64::consts::TAU;

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{
    CO2_CREDIT, CO2_CSV, Dataset, Interval, chebyshev, column, least_squares, linspace, mse,
    permutation, rng, values,
};

/// Reads a header, and then rows of three fields, `date,year,co2`. Lines end in `\n` or `\r\n`; the
/// last may end in neither. Returns `year` as x and `co2` as y, both `(n, 1)`, in the text's order.
///
/// A row whose `co2` is empty is left out. Any other `year` or `co2` that is not a number makes
/// this return an error.
pub fn parse(csv: &str) -> Result<Dataset> {
    // Step: skip the header and the gaps, and read two numbers from each other line
    let (mut years, mut readings) = (Vec::new(), Vec::new());
    for line in csv.lines().skip(1) {
        let fields: Vec<&str> = line.split(',').collect();
        if fields[2].is_empty() {
            continue;
        }
        let complaint = || format!("cannot read the row {line:?}");
        years.push(fields[1].parse::<f64>().with_context(complaint)?);
        readings.push(fields[2].parse::<f64>().with_context(complaint)?);
    }
    Ok(Dataset {
        x: column(&years)?,
        y: column(&readings)?,
    })
}

/// `(past, future)`: the rows whose x is before `year`, and those from `year` on, each in their
/// order. `data.x` is rising, and there are rows on both sides.
pub fn split(data: &Dataset, year: f64) -> Result<(Dataset, Dataset)> {
    // Step: divide the rows by their date, and shuffle nothing
    let years = values(&data.x)?;
    let (past, future): (Vec<usize>, Vec<usize>) = (0..years.len()).partition(|&i| years[i] < year);
    Ok((data.take(&past)?, data.take(&future)?))
}

/// Fits a polynomial of this degree in the year t, plus multiples of sin 2πt and cos 2πt, to
/// `train`: one least-squares fit, with no penalty. Returns its `(m, 1)` values at the `(m, 1)`
/// tensor `years`. The rows of `train` may be in any order.
pub fn forecast(train: &Dataset, degree: usize, years: &Tensor) -> Result<Tensor> {
    // Step: one recipe for the features, used to fit and then to predict
    let interval = Interval::of(&train.x)?;
    let features = |t: &Tensor| -> Result<Tensor> {
        let trend = chebyshev(&interval.map(t)?, degree)?;
        let angle = (t * TAU)?;
        Ok(Tensor::cat(&[trend, angle.sin()?, angle.cos()?], 1)?)
    };
    let weights = least_squares(&features(&train.x)?, &train.y)?;
    Ok(features(years)?.matmul(&weights)?)
}

/// `past` as points with `Role::Data`, and `future` as points with `Role::TestData`. For each
/// `(degree, curve)`, a line through the curve's points with `Role::Fit(degree)`. Label both axes.
pub fn plot(past: &Dataset, future: &Dataset, curves: &[(usize, Dataset)]) -> Result<Figure> {
    // Step: the two sets of points, then a line for each curve
    let points = |role: Role, data: &Dataset| -> Result<Series> {
        Ok(Series::points(role, &values(&data.x)?, &values(&data.y)?))
    };
    let mut figure = Figure::new("Fits to the past, carried on into the future")
        .x_label("year")
        .y_label("CO₂, parts per million")
        .with(points(Role::Data, past)?.label("training weeks"))
        .with(points(Role::TestData, future)?.label("test weeks"));
    for (degree, curve) in curves {
        let (x, y) = (values(&curve.x)?, values(&curve.y)?);
        figure = figure.with(Series::line(Role::Fit(*degree), &x, &y));
    }
    Ok(figure)
}

pub const DEGREES: [usize; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/// The root of the mean squared error on `held_out` of a fit to `train`, in parts per million.
pub fn miss(train: &Dataset, degree: usize, held_out: &Dataset) -> Result<f64> {
    Ok(mse(&forecast(train, degree, &held_out.x)?, &held_out.y)?.sqrt())
}

/// The split of lesson 11: `kept` rows at random, and the rest.
pub fn shuffled_split(data: &Dataset, kept: usize, seed: u64) -> Result<(Dataset, Dataset)> {
    let order = permutation(&mut rng(seed), data.x.dim(0)?);
    Ok((data.take(&order[..kept])?, data.take(&order[kept..])?))
}

fn main() -> Result<()> {
    let today = f64::from(slider("today", 1975..=1998, 1990));
    let rival = slider("degree", 1..=9, 9);

    let data = parse(CO2_CSV)?;
    println!("{CO2_CREDIT}: {} readings", data.x.dim(0)?);
    let (past, future) = split(&data, today)?;
    let chosen = choose_degree(&past, today)?;

    let years = linspace(1958.0, 2002.0, 44 * 12 + 1)?;
    let mut curves = Vec::new();
    for degree in [chosen, rival] {
        let (on_past, on_future) = (miss(&past, degree, &past)?, miss(&past, degree, &future)?);
        println!("degree {degree} misses the past by {on_past:.2}, the future by {on_future:.1}");
        let (x, y) = (years.clone(), forecast(&past, degree, &years)?);
        curves.push((degree, Dataset { x, y }));
    }
    let now = Series::vertical(Role::Note, today);
    let whole = plot(&past, &future, &curves)?.with(now.clone());
    whole.y_range(290.0, 390.0).save("23_forecast")?;

    let (from, to) = (today - 5.0, today + 3.0);
    let (recent, soon) = (split(&past, from)?.1, split(&future, to)?.0);
    let x = linspace(from, to, 8 * 24 + 1)?;
    let y = forecast(&past, chosen, &x)?;
    let mut close_up = plot(&recent, &soon, &[(chosen, Dataset { x, y })])?;
    close_up.title = "The chosen trend and one wave, close up".into();
    close_up.with(now).save("23_close_up")
}

/// Validates on the last ten years of the past, and draws what shuffling would have said instead.
fn choose_degree(past: &Dataset, today: f64) -> Result<usize> {
    let by_date = split(past, today - 10.0)?;
    let at_random = shuffled_split(past, by_date.0.x.dim(0)?, 42)?;
    let misses = |(train, held_out): &(Dataset, Dataset)| -> Result<Vec<f64>> {
        DEGREES.iter().map(|&d| miss(train, d, held_out)).collect()
    };
    let (honest, leaky) = (misses(&by_date)?, misses(&at_random)?);
    println!("Validation at degrees {DEGREES:?}");
    println!("  later years  {honest:.2?}\n  random weeks {leaky:.2?}");

    let degrees = DEGREES.map(|degree| degree as f64);
    let line = |name, misses| Series::line(Role::named(name), &degrees, misses).with_dots();
    Figure::new("Random weeks give no warning")
        .x_label("degree")
        .y_label("validation RMSE, parts per million")
        .log_y()
        .with(line("later years held out", &honest))
        .with(line("random weeks held out", &leaky))
        .save("23_validation")?;
    let best = DEGREES
        .iter()
        .zip(&honest)
        .min_by(|a, b| a.1.total_cmp(b.1));
    Ok(*best.context("there are no degrees")?.0)
}
