//! A second answer to lesson 16, written from its page and starter alone.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, matrix, mse, solve, values};

/// The `(p, 1)` weights that minimise MSE + λ Σ wⱼ², where the sum leaves out the intercept w₀.
///
/// Column 0 of the `(n, p)` matrix `features` is all ones. The others are used as they are.
pub fn ridge(features: &Tensor, y: &Tensor, lambda: f64) -> Result<Tensor> {
    let (n, p) = features.dims2()?;
    let mut cells = values(&(features.t()?.matmul(features)? / n as f64)?)?;
    for cell in cells.iter_mut().step_by(p + 1).skip(1) {
        *cell += lambda;
    }
    let right = (y.t()?.matmul(features)?.t()? / n as f64)?;
    solve(&matrix(&cells, p, p)?, &right)
}

/// For each λ in turn, the mean squared errors `(on training, on validation)` of the ridge fit to
/// `training`. In both data sets, `x` is already the feature matrix.
pub fn path(training: &Dataset, validation: &Dataset, lambdas: &[f64]) -> Result<Vec<(f64, f64)>> {
    let mut errors = Vec::new();
    for &lambda in lambdas {
        let w = ridge(&training.x, &training.y, lambda)?;
        let score = |data: &Dataset| mse(&data.y, &data.x.matmul(&w)?);
        errors.push((score(training)?, score(validation)?));
    }
    Ok(errors)
}

/// The errors from `path` against the rising `lambdas`, as lines with `Role::TrainingError` and
/// `Role::ValidationError`, and a vertical line with `Role::named("best")` at the λ whose
/// validation error is lowest (there is no tie). Both axes are logarithmic, and labelled.
pub fn plot(lambdas: &[f64], errors: &[(f64, f64)]) -> Result<Figure> {
    let (seen, unseen): (Vec<f64>, Vec<f64>) = errors.iter().copied().unzip();
    let pairs = lambdas.iter().zip(&unseen);
    let (best, _) = pairs.min_by(|a, b| a.1.total_cmp(b.1)).context("no λ")?;
    Ok(Figure::new("Path")
        .with(Series::vertical(Role::named("best"), *best).label("winner"))
        .with(Series::line(Role::ValidationError, lambdas, &unseen).with_dots())
        .with(Series::line(Role::TrainingError, lambdas, &seen))
        .log_y()
        .log_x()
        .x_label("strength")
        .y_label("error"))
}

fn main() {}
