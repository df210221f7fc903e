//! The illustrations of lesson 27.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{CO2_CREDIT, Dataset, Interval, Polynomial, column, least_squares, linspace, mse};

use crate::series::curve_of;

type Basis = fn(&Tensor, &[f64]) -> Result<Tensor>;
type Forecast = fn(&Dataset, usize, &Tensor) -> Result<Tensor>;

const FIRST_YEAR: u32 = 1959;
/// The mean of each year's readings in `polyreg::CO2_CSV`, in parts per million, from 1959 to 2001.
const YEARLY_MEANS: [f64; 43] = [
    315.91, 316.86, 317.59, 318.55, 318.91, 318.57, 319.98, 321.32, 322.13, 323.01, 324.58, 325.63,
    326.27, 327.43, 329.64, 330.20, 331.10, 332.07, 333.87, 335.48, 336.82, 338.65, 339.87, 341.07,
    342.72, 344.18, 345.87, 347.09, 348.88, 351.44, 352.88, 354.14, 355.57, 356.32, 357.01, 358.86,
    360.84, 362.60, 363.73, 366.58, 368.23, 369.35, 370.87,
];
const MODELS: [&str; 3] = ["polynomial", "cubic spline", "natural spline"];

/// The yearly means before `today`, and those from `today` on.
pub fn yearly_co2(today: u32) -> Result<(Dataset, Dataset)> {
    let rows_from = |first: u32, means: &[f64]| -> Result<Dataset> {
        let years = Vec::from_iter((first..).take(means.len()).map(f64::from));
        Ok(Dataset {
            x: column(&years)?,
            y: column(means)?,
        })
    };
    let today = today.clamp(FIRST_YEAR + 1, 2001);
    let (past, future) = YEARLY_MEANS.split_at((today - FIRST_YEAR) as usize);
    Ok((rows_from(FIRST_YEAR, past)?, rows_from(today, future)?))
}

/// Draws the columns that two knots add to a cubic.
pub fn truncated_powers(cubic_basis: Basis) -> Result<()> {
    let (x, knots) = (linspace(0.0, 4.0, 81)?, [1.0, 2.0]);
    let features = cubic_basis(&x, &knots)?;
    let mut figure = Figure::new("Each truncated power is zero up to its knot")
        .x_label("x")
        .y_label("value of the column");
    for (j, knot) in knots.into_iter().enumerate() {
        let curve = curve_of(
            Role::numbered("knot at", j + 1),
            &x,
            &features.narrow(1, 4 + j, 1)?,
        )?;
        figure = figure.with(Series::vertical(Role::Note, knot)).with(curve);
    }
    figure.save("27_truncated_powers")
}

/// The predictions at `years` of a polynomial with this many weights.
pub fn polynomial(train: &Dataset, weights: usize, years: &Tensor) -> Result<Tensor> {
    Polynomial::fit(&train.x, &train.y, weights - 1)?.predict(years)
}

/// The same for a cubic spline, which needs at least four weights.
pub fn cubic_spline(
    cubic_basis: Basis,
    train: &Dataset,
    weights: usize,
    years: &Tensor,
) -> Result<Tensor> {
    // Cubes of numbers near 2000 are too alike, so the years are mapped to [−1, 1] first.
    let (interval, pieces) = (Interval::of(&train.x)?, weights - 3);
    let knots = Vec::from_iter((1..pieces).map(|j| 2.0 * j as f64 / pieces as f64 - 1.0));
    let features = |years: &Tensor| cubic_basis(&interval.map(years)?, &knots);
    Ok(features(years)?.matmul(&least_squares(&features(&train.x)?, &train.y)?)?)
}

/// Adds a polynomial and a cubic spline to `figure`, each with this many weights. Dots along the
/// bottom mark the knots of the natural spline, which has one for each weight.
pub fn with_other_models(
    figure: Figure,
    cubic_basis: Basis,
    past: &Dataset,
    weights: usize,
    years: &Tensor,
) -> Result<Figure> {
    let of_polynomial = polynomial(past, weights, years)?;
    let of_spline = cubic_spline(cubic_basis, past, weights, years)?;
    let Interval { low, high } = Interval::of(&past.x)?;
    let knot = |j: usize| low + (high - low) * j as f64 / (weights - 1) as f64;
    let (knots, bottom) = (Vec::from_iter((0..weights).map(knot)), vec![303.0; weights]);
    let label = format!("polynomial of degree {}", weights - 1);
    Ok(figure
        .with(curve_of(Role::named(MODELS[1]), years, &of_spline)?)
        .with(curve_of(Role::named(MODELS[0]), years, &of_polynomial)?.label(label))
        .with(Series::points(
            Role::named("natural spline's knots"),
            &knots,
            &bottom,
        )))
}

/// The RMSE on `rows` of a polynomial, a cubic spline and a natural spline that are fitted to `train`.
pub fn errors(
    cubic_basis: Basis,
    forecast: Forecast,
    train: &Dataset,
    weights: usize,
    rows: &Dataset,
) -> Result<[f64; 3]> {
    let rmse = |predictions: Tensor| anyhow::Ok(mse(&predictions, &rows.y)?.sqrt());
    Ok([
        rmse(polynomial(train, weights, &rows.x)?)?,
        rmse(cubic_spline(cubic_basis, train, weights, &rows.x)?)?,
        rmse(forecast(train, weights, &rows.x)?)?,
    ])
}

/// Prints the three models' errors with this many weights, and draws their test errors with 4 to 12.
pub fn compare_errors(
    cubic_basis: Basis,
    forecast: Forecast,
    past: &Dataset,
    future: &Dataset,
    weights: usize,
) -> Result<()> {
    let errors_on = |rows, weights| errors(cubic_basis, forecast, past, weights, rows);
    let (on_past, on_future) = (errors_on(past, weights)?, errors_on(future, weights)?);
    println!("{CO2_CREDIT}\nRMSE in ppm, with {weights} weights:");
    println!("{:14} {:>8} {:>8}", "", "training", "test");
    for (i, model) in MODELS.into_iter().enumerate() {
        println!("{model:14} {:8.2} {:8.1}", on_past[i], on_future[i]);
    }

    let (mut counts, mut all) = (Vec::new(), Vec::new());
    for weights in 4..=12 {
        counts.push(weights as f64);
        all.push(errors_on(future, weights)?);
    }
    let mut figure = Figure::new("Only the natural spline is never far off")
        .x_label("number of weights")
        .y_label("test RMSE, parts per million")
        .log_y();
    // In the order of the other plot, so that each model keeps its colour.
    for (i, model) in MODELS.into_iter().enumerate().rev() {
        let errors = Vec::from_iter(all.iter().map(|errors| errors[i]));
        figure = figure.with(Series::line(Role::named(model), &counts, &errors).with_dots());
    }
    figure.save("27_errors")
}
