//! A second answer to lesson 26, which lets the lasso choose among all the terms.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Scaler, elastic_net, products, terms, values, with_ones};

pub fn plot(data: &Dataset, predicted: &Tensor, input: usize) -> Result<Figure> {
    let x: Vec<f64> = data.x.to_vec2()?.iter().map(|row| row[input]).collect();
    let residuals = values(&data.y.sub(predicted)?)?;
    Ok(Figure::new("Residuals")
        .with(Series::points(Role::named("residual"), &x, &residuals))
        .x_label("input")
        .y_label("residual"))
}

pub fn predict(training: &Dataset, x: &Tensor) -> Result<Tensor> {
    let (inputs, all) = (Scaler::fit(&training.x)?, terms(4, 4)?);
    let raw = products(&inputs.apply(&training.x)?, &all[1..])?;
    let columns = Scaler::fit(&raw)?;
    let weights = elastic_net(&with_ones(&columns.apply(&raw)?)?, &training.y, 0.06, 1.0)?;
    let new = columns.apply(&products(&inputs.apply(x)?, &all[1..])?)?;
    Ok(with_ones(&new)?.matmul(&weights)?)
}

fn main() {}
