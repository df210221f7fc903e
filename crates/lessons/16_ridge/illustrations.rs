//! The illustrations of lesson 16.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use figure::{Figure, Role, Series};
use polyreg::{DATA_A, Dataset, Polynomial, Scaler, mse, powers, with_ones};

use crate::series::{curve_of, points_of};

type Ridge = fn(&Tensor, &Tensor, f64) -> Result<Tensor>;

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
pub fn bias_and_variance(
    ridge: Ridge,
    clean: &Dataset,
    grid: &Dataset,
    lambda: f64,
) -> Result<(f64, f64)> {
    let fit = |y: &Tensor| anyhow::Ok(grid.x.matmul(&ridge(&clean.x, y, lambda)?)?);
    let mut squares = 0.0;
    for one in Tensor::eye(clean.y.dim(0)?, DType::F64, &Device::Cpu)?.chunk(clean.y.dim(0)?, 0)? {
        squares += mse(&fit(&one.reshape(clean.y.shape())?)?, &grid.y.zeros_like()?)?;
    }
    Ok((
        mse(&fit(&clean.y)?, &grid.y)?,
        DATA_A.sigma.powi(2) * squares,
    ))
}

/// The [`bias_and_variance`] at each λ, of fits at the x of `few` that are evaluated at the x of
/// `many`.
pub fn parts_of_the_error(
    ridge: Ridge,
    few: &Dataset,
    many: &Dataset,
    degree: usize,
    lambdas: &[f64],
) -> Result<Vec<(f64, f64)>> {
    let without_noise = |data: &Dataset| -> Result<Dataset> {
        let x = with_features(data, few, degree)?.x;
        let y = DATA_A.truth(&data.x)?;
        Ok(Dataset { x, y })
    };
    let (clean, grid) = (without_noise(few)?, without_noise(many)?);
    let parts = |&lambda: &f64| bias_and_variance(ridge, &clean, &grid, lambda);
    lambdas.iter().map(parts).collect()
}

/// Prints the two errors, the squared bias and the variance at every third λ.
pub fn print_path(lambdas: &[f64], errors: &[(f64, f64)], parts: &[(f64, f64)]) {
    println!("    λ  training  validation   bias²  variance");
    for i in (0..lambdas.len()).step_by(3) {
        let (lambda, (training, validation), (bias, variance)) = (lambdas[i], errors[i], parts[i]);
        println!("{lambda:5.0e} {training:9.2} {validation:11.2} {bias:7.2} {variance:9.2}");
    }
}

/// Draws the squared bias, the variance and their sum against λ.
pub fn trade_off(lambdas: &[f64], parts: &[(f64, f64)]) -> Result<()> {
    let (bias, variance): (Vec<f64>, Vec<f64>) = parts.iter().copied().unzip();
    let sum: Vec<f64> = bias.iter().zip(&variance).map(|(b, v)| b + v).collect();
    Figure::new("What the penalty does to the bias and to the variance")
        .x_label("λ")
        .y_label("mean squared distance")
        .log_x()
        .y_range(-0.1, 3.0)
        .with(Series::line(Role::named("bias²"), lambdas, &bias))
        .with(Series::line(Role::named("variance"), lambdas, &variance))
        .with(Series::line(Role::named("their sum"), lambdas, &sum).dashed())
        .save("16_trade")
}

/// Draws the fits to `data` with no penalty, with `lambda` and with λ = 10, at the rising `x`.
pub fn three_fits(
    ridge: Ridge,
    data: &Dataset,
    x: &Tensor,
    degree: usize,
    lambda: f64,
) -> Result<()> {
    let truth = Dataset {
        x: x.clone(),
        y: DATA_A.truth(x)?,
    };
    let training = with_features(data, data, degree)?;
    let grid = with_features(&truth, data, degree)?;
    let fit = |name, lambda| -> Result<Series> {
        let weights = ridge(&training.x, &training.y, lambda)?;
        curve_of(Role::named(name), x, &grid.x.matmul(&weights)?)
    };
    let unpenalised = Polynomial::fit(&data.x, &data.y, degree)?.predict(x)?;
    Figure::new(format!("Degree {degree}, with three values of λ"))
        .x_label("x")
        .y_label("y")
        .y_range(-10.0, 30.0)
        .with(points_of(Role::Data, data)?)
        .with(curve_of(Role::Truth, x, &truth.y)?)
        .with(curve_of(Role::named("λ = 0"), x, &unpenalised)?)
        .with(fit("ridge", lambda)?.label(format!("λ = {lambda}")))
        .with(fit("λ = 10", 10.0)?)
        .save("16_fits")
}
