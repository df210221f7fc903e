//! The illustrations of lesson 23.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, linspace, mse, permutation, rng};

type Forecast = fn(&Dataset, usize, &Tensor) -> Result<Tensor>;
type Split = fn(&Dataset, f64) -> Result<(Dataset, Dataset)>;
type Plot = fn(&Dataset, &Dataset, &[(usize, Dataset)]) -> Result<Figure>;

pub const DEGREES: [usize; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/// The root of the mean squared error on `held_out` of a fit to `train`, in parts per million.
pub fn rmse(forecast: Forecast, train: &Dataset, degree: usize, held_out: &Dataset) -> Result<f64> {
    Ok(mse(&forecast(train, degree, &held_out.x)?, &held_out.y)?.sqrt())
}

/// The split of lesson 11: `kept` rows at random, and the rest.
pub fn shuffled_split(data: &Dataset, kept: usize, seed: u64) -> Result<(Dataset, Dataset)> {
    let order = permutation(&mut rng(seed), data.x.dim(0)?);
    Ok((data.take(&order[..kept])?, data.take(&order[kept..])?))
}

/// The degree with the lowest validation error, where `by_date` divides `past` into training rows
/// and validation rows. It draws these errors, beside those that a random split would have given.
pub fn choose_degree(
    forecast: Forecast,
    past: &Dataset,
    by_date: (Dataset, Dataset),
) -> Result<usize> {
    let at_random = shuffled_split(past, by_date.0.x.dim(0)?, 42)?;
    let errors = |(train, held_out): &(Dataset, Dataset)| -> Result<Vec<f64>> {
        DEGREES
            .iter()
            .map(|&d| rmse(forecast, train, d, held_out))
            .collect()
    };
    let (honest, leaky) = (errors(&by_date)?, errors(&at_random)?);
    println!("Validation RMSE at degrees {DEGREES:?}");
    println!("  later years  {honest:.2?}\n  random weeks {leaky:.2?}");

    let degrees = DEGREES.map(|degree| degree as f64);
    let line = |name, errors| Series::line(Role::named(name), &degrees, errors).with_dots();
    Figure::new("Validation on later years and on random weeks")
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

/// Draws the fit of this degree from five years before `today` to three years after it.
pub fn close_up(
    split: Split,
    forecast: Forecast,
    plot: Plot,
    past: &Dataset,
    future: &Dataset,
    degree: usize,
    today: f64,
) -> Result<()> {
    let (from, to) = (today - 5.0, today + 3.0);
    let (recent, soon) = (split(past, from)?.1, split(future, to)?.0);
    let x = linspace(from, to, 8 * 24 + 1)?;
    let y = forecast(past, degree, &x)?;
    let mut figure = plot(&recent, &soon, &[(degree, Dataset { x, y })])?;
    figure.title = "The chosen trend with its yearly wave, over eight years".into();
    let now = Series::vertical(Role::Note, today);
    figure.with(now).save("23_close_up")
}
