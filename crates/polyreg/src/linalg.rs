//! The solvers that candle lacks.
//!
//! They are written out here because a linear-algebra crate would slow every learner's first build.

use anyhow::{Context, Result, ensure};
use candle_core::Tensor;

use crate::{
    column,
    qr::Triangle,
    shortcut::{self, FEW_COLUMNS},
    table::{Table, problem},
    trace,
};

/// The weights with the least squared error, by Householder QR, or with as many digits
/// by a quicker way where there are many columns.
///
/// It is an error if the columns are dependent to within rounding, since no single answer is
/// best then. For high degrees use [`Polynomial`](crate::Polynomial), whose columns stay apart.
///
/// ```
/// use polyreg::{column, least_squares, powers, values};
///
/// let features = powers(&column(&[0.0, 1.0, 2.0])?, 1)?;
/// let weights = values(&least_squares(&features, &column(&[1.0, 3.0, 5.0])?)?)?;
/// assert!((weights[0] - 1.0).abs() < 1e-14 && (weights[1] - 2.0).abs() < 1e-14);
/// # anyhow::Ok(())
/// ```
pub fn least_squares(features: &Tensor, y: &Tensor) -> Result<Tensor> {
    trace::note("least_squares");
    let (features, y) = problem(features, y)?;
    column(&best_weights(&features, &y, None)?)
}

/// The `(p, 1)` solution of `a · w = b` for a square `a`. A singular `a` is an error.
pub fn solve(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    trace::note("solve");
    let (a, b) = problem(a, b)?;
    ensure!(
        a.rows == a.columns,
        "a ({}, {}) matrix is not square",
        a.rows,
        a.columns
    );
    let quick = (a.columns > FEW_COLUMNS).then(|| shortcut::solve(&a, &b));
    let by_qr = || Triangle::of(&a, &b, 0.0).weights(a.rows);
    column(&(quick.flatten().map_or_else(by_qr, Ok)).context("the matrix is singular")?)
}

/// The weights with the least `MSE`, or with a `lambda` the least `MSE + λ Σ wⱼ²`, for `j ≥ 1`.
pub(crate) fn best_weights(features: &Table, y: &[f64], lambda: Option<f64>) -> Result<Vec<f64>> {
    let p = features.columns;
    // The penalty is one more row for each weight but the first, which asks it to be zero.
    let n = features.rows + lambda.map_or(0, |_| p - 1);
    let penalty = features.rows as f64 * lambda.unwrap_or(0.0);
    ensure!(n >= p, "{n} rows cannot determine {p} weights");
    if p > FEW_COLUMNS
        && let Some(weights) = shortcut::least_squares(features, y, penalty)
    {
        return Ok(weights);
    }
    Triangle::of(features, y, penalty.sqrt()).weights(n)
}
