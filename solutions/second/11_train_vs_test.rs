//! Lesson 11 by shuffling first and slicing afterwards, with a fit on raw powers.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, least_squares, powers, take_rows, values};

pub fn split(data: &Dataset, order: &[usize], n_test: usize) -> Result<(Dataset, Dataset)> {
    let (x, y) = (take_rows(&data.x, order)?, take_rows(&data.y, order)?);
    let part = |start, length| -> Result<Dataset> {
        Ok(Dataset {
            x: x.narrow(0, start, length)?,
            y: y.narrow(0, start, length)?,
        })
    };
    Ok((part(n_test, order.len() - n_test)?, part(0, n_test)?))
}

pub fn both_errors(train: &Dataset, test: &Dataset, degree: usize) -> Result<(f64, f64)> {
    let weights = least_squares(&powers(&train.x, degree)?, &train.y)?;
    let error = |data: &Dataset| -> Result<f64> {
        let misses = (&data.y - powers(&data.x, degree)?.matmul(&weights)?)?;
        Ok(misses.sqr()?.mean_all()?.to_scalar()?)
    };
    Ok((error(train)?, error(test)?))
}

pub fn plot_fit(
    train: &Dataset,
    test: &Dataset,
    fit: &Polynomial,
    grid: &Tensor,
) -> Result<Figure> {
    let mut figure = Figure::new("Split").x_label("input").y_label("output");
    for (role, data) in [(Role::TestData, test), (Role::Data, train)] {
        figure = figure.with(Series::points(role, &values(&data.x)?, &values(&data.y)?));
    }
    let (x, y) = (values(grid)?, values(&fit.predict(grid)?)?);
    Ok(figure.with(Series::line(Role::Fit(fit.degree()), &x, &y)))
}

pub fn plot_errors(errors: &[(f64, f64)]) -> Result<Figure> {
    let train: Vec<f64> = errors.iter().map(|pair| pair.0).collect();
    let test: Vec<f64> = errors.iter().map(|pair| pair.1).collect();
    Ok(Figure::new("Errors")
        .with(Series::bars(Role::TestError, &test))
        .with(Series::bars(Role::TrainingError, &train))
        .log_y()
        .x_label("model")
        .y_label("MSE"))
}

fn main() {}
