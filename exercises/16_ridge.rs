//! Lesson 16: make large weights cost something. Read `exercises/16_ridge.md` first.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor};
use figure::{Figure, Role, Series, slider};
use polyreg::{
    DATA_A, Dataset, Polynomial, Recipe, Scaler, matrix, mse, powers, solve, values, with_ones,
};

/// The `(p, 1)` weights that minimise MSE + λ Σ wⱼ², where the sum leaves out the intercept w₀.
///
/// Column 0 of the `(n, p)` matrix `features` is all ones. The others are used as they are.
pub fn ridge(features: &Tensor, y: &Tensor, lambda: f64) -> Result<Tensor> {
    todo!("step `ridge`: build the normal equations, add the penalty to their diagonal, and solve")
}

/// For each λ in turn, the mean squared errors `(on training, on validation)` of the ridge fit to
/// `training`. In both data sets, `x` is already the feature matrix.
pub fn path(training: &Dataset, validation: &Dataset, lambdas: &[f64]) -> Result<Vec<(f64, f64)>> {
    todo!("step `path`: one fit for each λ, scored twice")
}

/// The errors from `path` against the rising `lambdas`, as lines with `Role::TrainingError` and
/// `Role::ValidationError`, and a vertical line with `Role::named("best")` at the λ whose
/// validation error is lowest (there is no tie). Both axes are logarithmic, and labelled.
pub fn plot(lambdas: &[f64], errors: &[(f64, f64)]) -> Result<Figure> {
    todo!("step `plot`: two lines, and a marker at the best λ")
}

pub const DEGREE: usize = 15;

/// `data` with x replaced by its powers, standardised by the statistics of `training`.
pub fn with_features(data: &Dataset, training: &Dataset, degree: usize) -> Result<Dataset> {
    let raw = |x| anyhow::Ok(powers(x, degree)?.narrow(1, 1, degree)?);
    let x = with_ones(&Scaler::fit(&raw(&training.x)?)?.apply(&raw(&data.x)?)?)?;
    Ok(Dataset { x, ..data.clone() })
}

/// The squared bias and the variance, on the rows of `grid`, of fits to the rows of `clean`. Both
/// hold the true curve in `y`.
///
/// Ridge is linear in y, so this needs no resampling: the average fit is the fit to the true curve,
/// and each point's noise adds σ² times the square of the fit to a 1 at that point alone.
pub fn bias_and_variance(clean: &Dataset, grid: &Dataset, lambda: f64) -> Result<(f64, f64)> {
    let fit = |y: &Tensor| anyhow::Ok(grid.x.matmul(&ridge(&clean.x, y, lambda)?)?);
    let mut echoes = 0.0;
    for one in Tensor::eye(clean.y.dim(0)?, DType::F64, &Device::Cpu)?.chunk(clean.y.dim(0)?, 0)? {
        echoes += mse(&fit(&one.reshape(clean.y.shape())?)?, &grid.y.zeros_like()?)?;
    }
    Ok((
        mse(&fit(&clean.y)?, &grid.y)?,
        DATA_A.sigma.powi(2) * echoes,
    ))
}

fn main() -> Result<()> {
    let chosen = slider("lambda", 1e-8..=10.0, 0.1);
    let degree = slider("degree", 3..=17, DEGREE);
    let seed = slider("seed", 0..=42, 42);

    let (few, many) = (Recipe { n: 18, ..DATA_A }.sample(seed)?, DATA_A.sample(43)?);
    let training = with_features(&few, &few, degree)?;
    let validation = with_features(&many, &few, degree)?;
    let (mut clean, mut grid) = (training.clone(), validation.clone());
    (clean.y, grid.y) = (DATA_A.truth(&few.x)?, DATA_A.truth(&many.x)?);

    let lambdas: Vec<f64> = (-24..=3).map(|k| 10f64.powf(f64::from(k) / 3.0)).collect();
    let errors = path(&training, &validation, &lambdas)?;
    let parts = lambdas
        .iter()
        .map(|&lambda| bias_and_variance(&clean, &grid, lambda));
    let (bias, variance): (Vec<f64>, Vec<f64>) = parts.collect::<Result<_>>()?;
    println!("    λ  training  validation   bias²  variance");
    for i in (0..lambdas.len()).step_by(3) {
        let (lambda, (a, b), c, d) = (lambdas[i], errors[i], bias[i], variance[i]);
        println!("{lambda:5.0e} {a:9.2} {b:11.2} {c:7.2} {d:9.2}");
    }
    let unpenalised = Polynomial::fit(&few.x, &few.y, degree)?.predict(&many.x)?;
    let error = mse(&unpenalised, &many.y)?;
    println!("With no penalty, the validation error is {error:.2}");
    let (_, tamed) = path(&training, &validation, &[chosen])?[0];
    println!("At λ = {chosen}, it is {tamed:.2}");
    let level = Series::horizontal(Role::Note, error).label("validation error at λ = 0");
    let dot = Series::points(Role::Note, &[chosen], &[tamed]).label("the slider's λ");
    plot(&lambdas, &errors)?
        .with(level)
        .with(dot.colour(34, 34, 34))
        .save("16_path")?;

    let sum: Vec<f64> = bias.iter().zip(&variance).map(|(b, v)| b + v).collect();
    Figure::new("What the penalty does to the bias and to the variance")
        .x_label("λ")
        .y_label("mean squared distance")
        .log_x()
        .y_range(-0.1, 3.0)
        .with(Series::line(Role::named("bias²"), &lambdas, &bias))
        .with(Series::line(Role::named("variance"), &lambdas, &variance))
        .with(Series::line(Role::named("their sum"), &lambdas, &sum).dashed())
        .save("16_trade")?;

    let x = values(&many.x)?;
    let curve = |role, y: &Tensor| anyhow::Ok(Series::line(role, &x, &values(y)?));
    let fit = |lambda| anyhow::Ok(grid.x.matmul(&ridge(&training.x, &training.y, lambda)?)?);
    Figure::new(format!("Degree {degree}, three times"))
        .x_label("x")
        .y_label("y")
        .y_range(-10.0, 30.0)
        .with(Series::points(
            Role::Data,
            &values(&few.x)?,
            &values(&few.y)?,
        ))
        .with(curve(Role::Truth, &grid.y)?)
        .with(curve(Role::named("λ = 0"), &unpenalised)?)
        .with(curve(Role::named("ridge"), &fit(chosen)?)?.label(format!("λ = {chosen}")))
        .with(curve(Role::named("λ = 10"), &fit(10.0)?)?)
        .save("16_fits")
}
