//! An answer written from the page and the starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Scaler, least_squares, products, terms, values};

/// The residuals of `data`, which are its y minus the `(n, 1)` tensor `predicted`, against column
/// `input` of `data.x`, as points with `Role::named("residual")`. Label both axes.
pub fn plot(data: &Dataset, predicted: &Tensor, input: usize) -> Result<Figure> {
    let x = values(&data.x.narrow(1, input, 1)?)?;
    let residuals = values(&(&data.y - predicted)?)?;
    Ok(Figure::new("What the model missed")
        .x_label(format!("input {input}"))
        .y_label("residual")
        .with(Series::points(Role::named("residual"), &x, &residuals)))
}

/// Fits any model that you like to `training`, and returns its `(m, 1)` predictions at the `(m, 4)`
/// inputs `x`. `training.x` is `(n, 4)`, and the check gives you n = 120.
pub fn predict(training: &Dataset, x: &Tensor) -> Result<Tensor> {
    // The residuals of degree 2 make a W against input 1, so that input gets two more powers.
    let mut terms = terms(4, 2)?;
    terms.extend([vec![1; 3], vec![1; 4]]);
    let scaler = Scaler::fit(&training.x)?;
    let features = |x: &Tensor| products(&scaler.apply(x)?, &terms);
    let weights = least_squares(&features(&training.x)?, &training.y)?;
    Ok(features(x)?.matmul(&weights)?)
}

fn main() {}
