//! The illustrations of lesson 02.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{DATA_A, Dataset, values};

use crate::series::{curve_of, points_of};

/// Prints every 500th loss, the `last` loss, and the weights beside the true ones.
pub fn print_results(losses: &[f64], last: f64, weights: &Tensor) -> Result<()> {
    for (epoch, loss) in losses.iter().enumerate().step_by(500) {
        println!("epoch {epoch:4}: loss {}", short(*loss, 4));
    }
    println!("at the end: loss {}", short(last, 4));
    let weights: Vec<String> = values(weights)?.iter().map(|&w| short(w, 2)).collect();
    println!("your weights [{}]", weights.join(", "));
    println!("true weights {:.2?}", DATA_A.coefficients);
    Ok(())
}

/// Draws the data, the true curve and the prediction.
pub fn fitted_cubic(data: &Dataset, prediction: &Tensor) -> Result<()> {
    Figure::new("The cubic that descent found")
        .x_label("x")
        .y_label("y")
        .with(points_of(Role::Data, data)?)
        .with(curve_of(Role::Truth, &data.x, &DATA_A.truth(&data.x)?)?)
        .with(curve_of(Role::Fit(3), &data.x, prediction)?)
        .save("02_fit")
}

/// Uses an exponent for large numbers, since a diverging descent makes hundreds of digits.
fn short(number: f64, decimals: usize) -> String {
    match number.abs() < 1e6 {
        true => format!("{number:.decimals$}"),
        false => format!("{number:.decimals$e}"),
    }
}
