//! Lesson 26: new data, and a model of your choice. Read `exercises/26_your_own_model.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l26_your_own_model::illustrations::{self, SEED, draw};
use polyreg::{Dataset, Scaler, Surface, folds, least_squares, mse, products, terms, values};

/// Draws the residuals against column `input` of `data.x`, as points with
/// `Role::named("residual")`. The residuals are `data.y` minus the `(n, 1)` tensor `predicted`.
/// Label both axes.
pub fn plot(data: &Dataset, predicted: &Tensor, input: usize) -> Result<Figure> {
    todo!("step `plot`: draw the residuals against one input")
}

/// Fits any model that you like to `training`, and returns its `(m, 1)` predictions at the `(m, 4)`
/// inputs `x`. `training.x` is `(n, 4)`, and the check gives you n = 120.
pub fn predict(training: &Dataset, x: &Tensor) -> Result<Tensor> {
    todo!("step `predict`: any method at all")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/26_your_own_model/illustrations.rs`.

fn main() -> Result<()> {
    let input: usize = slider("input", 0..=3, 0);
    let n: usize = slider("rows", 80..=400, 120);
    let (training, fresh, floor) = draw(n, slider("seed", 0..=99, SEED))?;
    illustrations::training_rows(&training, input)?;

    let fitted = predict(&training, &training.x)?;
    let zero = Series::horizontal(Role::Note, 0.0);
    let residuals = plot(&training, &fitted, input)?;
    residuals.with(zero).save("26_residuals")?;

    let predicted = predict(&training, &fresh.x)?;
    let errors = [mse(&fitted, &training.y)?, mse(&predicted, &fresh.y)?];
    illustrations::against_plain_polynomials(errors, &training, &fresh, floor)
}
