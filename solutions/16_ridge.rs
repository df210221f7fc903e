//! Lesson 16: a penalty on large weights. Read `exercises/16_ridge.md` first.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor};
use figure::{Figure, Role, Series, slider};
use lessons::l16_ridge::illustrations::{self, with_features};
use polyreg::{DATA_A, Dataset, Polynomial, Recipe, matrix, mse, solve, values};

/// The `(p, 1)` weights that minimise MSE + λ Σ wⱼ², where the sum leaves out the intercept w₀.
///
/// Column 0 of the `(n, p)` matrix `features` is all ones. The others are used as they are.
pub fn ridge(features: &Tensor, y: &Tensor, lambda: f64) -> Result<Tensor> {
    // Step: build the normal equations, add the penalty to their diagonal, and solve
    let (n, p) = features.dims2()?;
    let mut cells = values(&features.t()?.matmul(features)?)?;
    for j in 1..p {
        cells[j * p + j] += n as f64 * lambda;
    }
    solve(&matrix(&cells, p, p)?, &features.t()?.matmul(y)?)
}

/// For each λ in turn, the mean squared errors `(on training, on validation)` of the ridge fit to
/// `training`. In both data sets, `x` is already the feature matrix.
pub fn path(training: &Dataset, validation: &Dataset, lambdas: &[f64]) -> Result<Vec<(f64, f64)>> {
    // Step: fit once for each λ, and compute both errors
    let mut errors = Vec::new();
    for &lambda in lambdas {
        let weights = ridge(&training.x, &training.y, lambda)?;
        let error = |data: &Dataset| mse(&data.x.matmul(&weights)?, &data.y);
        errors.push((error(training)?, error(validation)?));
    }
    Ok(errors)
}

/// The errors from `path` against the rising `lambdas`, as lines with `Role::TrainingError` and
/// `Role::ValidationError`, and a vertical line with `Role::named("best")` at the λ whose
/// validation error is lowest (there is no tie). Both axes are logarithmic, and labelled.
pub fn plot(lambdas: &[f64], errors: &[(f64, f64)]) -> Result<Figure> {
    // Step: draw both errors, and a vertical line at the best λ
    let (training, validation): (Vec<f64>, Vec<f64>) = errors.iter().copied().unzip();
    let scored = lambdas.iter().zip(&validation);
    let best = scored.min_by(|a, b| a.1.total_cmp(b.1));
    let (&best, _) = best.context("there is no λ")?;
    Ok(Figure::new("Both errors along the path")
        .x_label("λ")
        .y_label("mean squared error")
        .log_x()
        .log_y()
        .with(Series::line(Role::TrainingError, lambdas, &training))
        .with(Series::line(Role::ValidationError, lambdas, &validation))
        .with(Series::vertical(Role::named("best"), best)))
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/16_ridge/illustrations.rs`.

fn main() -> Result<()> {
    let chosen = slider("lambda", 1e-8..=10.0, 0.1);
    let degree = slider("degree", 3..=17, 15);
    let seed = slider("seed", 0..=42, 42);

    let (few, many) = (Recipe { n: 18, ..DATA_A }.sample(seed)?, DATA_A.sample(43)?);
    let training = with_features(&few, &few, degree)?;
    let validation = with_features(&many, &few, degree)?;
    let lambdas: Vec<f64> = (-24..=3).map(|k| 10f64.powf(f64::from(k) / 3.0)).collect();
    let errors = path(&training, &validation, &lambdas)?;
    let parts = illustrations::parts_of_the_error(ridge, &few, &many, degree, &lambdas)?;
    illustrations::print_path(&lambdas, &errors, &parts);

    let unpenalised = Polynomial::fit(&few.x, &few.y, degree)?.predict(&many.x)?;
    let error = mse(&unpenalised, &many.y)?;
    println!("With no penalty, the validation error is {error:.2}");
    let (_, penalised) = path(&training, &validation, &[chosen])?[0];
    println!("At λ = {chosen}, it is {penalised:.2}");
    let level = Series::horizontal(Role::Note, error).label("validation error at λ = 0");
    let dot = Series::points(Role::Note, &[chosen], &[penalised]).label("the slider's λ");
    plot(&lambdas, &errors)?
        .with(level)
        .with(dot.colour(34, 34, 34))
        .save("16_path")?;

    illustrations::trade_off(&lambdas, &parts)?;
    illustrations::three_fits(ridge, &few, &many.x, degree, chosen)
}
