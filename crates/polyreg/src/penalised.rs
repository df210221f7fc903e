//! Fits with a penalty on the weights. Column 0 is the intercept's, and is never penalised.

use anyhow::{Result, ensure};
use candle_core::{DType, Tensor};

use crate::fast::{Numbers, dot, sum};
use crate::input::{Matrix, ensure_not_negative, features_and_y};
use crate::{active_set, column, least_squares, tensor::into_matrix, trace};

/// The weights that minimise `MSE + λ Σ wⱼ²`, for `j ≥ 1`.
///
/// They solve lesson 16's equations, (XᵀX + nλ I) w = Xᵀy with no penalty on w₀. Forming XᵀX would
/// lose half of the digits, so this gives the penalty to [`least_squares`] as extra rows.
///
/// ```
/// use polyreg::{column, powers, ridge, values};
///
/// let x = column(&[-1.0, 1.0])?;
/// let slope = values(&ridge(&powers(&x, 1)?, &x, 1.0)?)?[1];
/// assert!((slope - 0.5).abs() < 1e-14);
/// # anyhow::Ok(())
/// ```
pub fn ridge(features: &Tensor, y: &Tensor, lambda: f64) -> Result<Tensor> {
    trace::note("ridge");
    check_inputs(features, y, lambda)?;
    let (n, p) = features.dims2()?;
    // The row for wⱼ predicts √(nλ) wⱼ and has the target 0, so its squared residual is nλ wⱼ².
    let strength = (n as f64).sqrt() * lambda.sqrt();
    let extra_rows = (Tensor::eye(p, DType::F64, features.device())? * strength)?;
    let features = Tensor::cat(&[features, &extra_rows.narrow(0, 1, p - 1)?], 0)?;
    least_squares(&features, &y.pad_with_zeros(0, 0, p - 1)?)
}

/// The weights that minimise `MSE + λ (ρ Σ |wⱼ| + (1 − ρ) Σ wⱼ²)`, for `j ≥ 1`.
///
/// `l1_share` is ρ: 1 gives the lasso and 0 gives [`ridge`]. The result is the one that lesson 17's
/// coordinate descent converges to, found by a method that needs far fewer steps.
///
/// ```
/// use polyreg::{column, elastic_net, powers, values};
///
/// let x = column(&[-1.0, 1.0])?;
/// assert_eq!(values(&elastic_net(&powers(&x, 1)?, &x, 3.0, 1.0)?)?, [0.0, 0.0]);
/// # anyhow::Ok(())
/// ```
pub fn elastic_net(features: &Tensor, y: &Tensor, lambda: f64, l1_share: f64) -> Result<Tensor> {
    trace::note("elastic_net");
    ensure!(
        (0.0..=1.0).contains(&l1_share),
        "the L1 share must be from 0 to 1, but is {l1_share}"
    );
    let features = check_inputs(features, y, lambda)?;
    let (n, p) = (features.height, features.width);
    // With centred data the intercept drops out. Its column is not needed, so y takes that place.
    let mut columns = features.by_columns(n);
    columns[..n].copy_from_slice(&Numbers::of(y)?);
    let means: Vec<f64> = columns.chunks_exact_mut(n).map(centre).collect();
    let columns = into_matrix(columns, p, n)?;
    let covariances = (columns.matmul(&columns.t()?)? / n as f64)?;
    let covariances = Matrix::finite("the covariance matrix of y and the features", &covariances)?;

    let mut gram = Vec::from_iter(covariances.rows().map(|row| row[1..].to_vec()));
    let targets = gram.remove(0);
    for (j, row) in gram.iter_mut().enumerate() {
        row[j] += lambda * (1.0 - l1_share);
    }
    let mut weights = active_set::minimise(&gram, &targets, lambda * l1_share / 2.0)?;
    weights.insert(0, means[0] - dot(&means[1..], &weights));
    column(&weights)
}

/// Subtracts the mean from each number, and returns that mean.
fn centre(numbers: &mut [f64]) -> f64 {
    let mean = sum(numbers, |number| number) / numbers.len() as f64;
    numbers.iter_mut().for_each(|number| *number -= mean);
    mean
}

/// Checks all three inputs, and returns the features.
fn check_inputs<'a>(features: &'a Tensor, y: &'a Tensor, lambda: f64) -> Result<Matrix<'a>> {
    ensure_not_negative("lambda", lambda)?;
    let (features, _) = features_and_y(features, y)?;
    ensure!(
        features.rows().all(|row| row[0] == 1.0),
        "column 0 must be all ones, for the intercept"
    );
    Ok(features)
}
