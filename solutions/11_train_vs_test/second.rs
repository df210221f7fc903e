//! A second answer to lesson 11, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, values};

/// Divides `data` into `(train, test)`. `order` holds every row number once, shuffled: its first
/// `n_test` entries are the test rows, and the rest are the training rows. Both keep that order.
pub fn split(data: &Dataset, order: &[usize], n_test: usize) -> Result<(Dataset, Dataset)> {
    let (held, kept) = order.split_at(n_test);
    let (x, y) = (values(&data.x)?, values(&data.y)?);
    let pick = |rows: &[usize]| -> Result<Dataset> {
        let (x, y): (Vec<f64>, Vec<f64>) = rows.iter().map(|&i| (x[i], y[i])).unzip();
        Ok(Dataset {
            x: polyreg::column(&x)?,
            y: polyreg::column(&y)?,
        })
    };
    Ok((pick(kept)?, pick(held)?))
}

/// The mean squared errors `(on train, on test)` of the exact fit of this degree to `train`.
pub fn both_errors(train: &Dataset, test: &Dataset, degree: usize) -> Result<(f64, f64)> {
    let fit = Polynomial::fit(&train.x, &train.y, degree)?;
    let score = |set: &Dataset| -> Result<f64> {
        let misses = values(&(&set.y - fit.predict(&set.x)?)?)?;
        let n = misses.len() as f64;
        Ok(misses.iter().rev().map(|miss| miss * miss / n).sum())
    };
    Ok((score(train)?, score(test)?))
}

/// `train` as points with `Role::Data`, `test` as points with `Role::TestData`, and `fit` as a line
/// over `grid`, which is in rising order, with `Role::Fit(its degree)`. Label both axes.
pub fn plot_fit(
    train: &Dataset,
    test: &Dataset,
    fit: &Polynomial,
    grid: &Tensor,
) -> Result<Figure> {
    let curve = values(&fit.predict(grid)?)?;
    let mut figure = Figure::new("Fit").x_label("input").y_label("output");
    for (role, set) in [(Role::TestData, test), (Role::Data, train)] {
        let mut pairs: Vec<_> = values(&set.x)?.into_iter().zip(values(&set.y)?).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (x, y): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
        figure = figure.with(Series::points(role, &x, &y));
    }
    Ok(figure.with(Series::line(Role::Fit(fit.degree()), &values(grid)?, &curve).colour(0, 0, 0)))
}

/// Bars on a logarithmic y axis, from one `(on train, on test)` pair for each model: the first
/// numbers with `Role::TrainingError`, and the second with `Role::TestError`. Label both axes.
pub fn plot_errors(errors: &[(f64, f64)]) -> Result<Figure> {
    let (seen, unseen): (Vec<f64>, Vec<f64>) = errors.iter().copied().unzip();
    Ok(Figure::new("Errors")
        .log_y()
        .with(Series::bars(Role::TestError, &unseen).label("unseen"))
        .with(Series::bars(Role::TrainingError, &seen))
        .x_label("model")
        .y_label("MSE"))
}

fn main() {}
