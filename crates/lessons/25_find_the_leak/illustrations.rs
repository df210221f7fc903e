//! The illustrations of lesson 25.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::values;

/// Draws the cross-validation score of each λ, and the variance of the noise as the `floor`.
pub fn scores(lambdas: &[f64], scores: &[f64], floor: f64) -> Result<()> {
    Figure::new("Choosing λ")
        .x_label("λ")
        .y_label("mean squared error")
        .log_x()
        .log_y()
        .with(Series::line(Role::ValidationError, lambdas, scores).with_dots())
        .with(Series::horizontal(Role::Note, floor).label("noise floor"))
        .save("25_scores")
}

/// Draws the errors on the test rows and on later batches. Each is `(predicted, measured)`.
pub fn misses(test: &(Tensor, Tensor), later: &(Tensor, Tensor)) -> Result<()> {
    let misses = |role, (predicted, measured): &(Tensor, Tensor)| {
        let miss = values(&(predicted - measured)?)?;
        anyhow::Ok(Series::points(role, &values(predicted)?, &miss))
    };
    Figure::new("Errors on the test rows and on later batches")
        .x_label("predicted strength, MPa")
        .y_label("predicted − measured, MPa")
        .with(misses(Role::named("later batches"), later)?.colour(190, 196, 204))
        .with(misses(Role::TestData, test)?.label("test rows"))
        .save("25_misses")
}
