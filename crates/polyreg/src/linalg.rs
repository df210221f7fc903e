//! The linear algebra that candle lacks.
//!
//! It is written out in this crate, because a library for it would slow every learner's first
//! build.

use std::iter::zip;

use anyhow::{Context, Result, ensure};
use candle_core::Tensor;

use crate::elimination::{back_substitute, eliminate};
use crate::fast::{add_scaled, column_sizes, dot};
use crate::input::{Matrix, features_and_y, finite_column};
use crate::rounding::{ensure_independent, largest_size};
use crate::{column, jacobi, qr, tensor::into_matrix, trace};

/// The weights with the least squared error, by Householder QR.
///
/// It is an error if the columns are dependent to within rounding, since no single answer is
/// best then. For high degrees use [`Polynomial`](crate::Polynomial), whose columns stay unlike.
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
    let (features, y) = features_and_y(features, y)?;
    let (n, p) = (features.height, features.width);
    ensure!(n >= p, "{n} rows cannot determine {p} weights");
    finite_weights(&qr::best_weights(&features, &y)?)
}

/// The `(p, 1)` solution of `a · w = b` for a square `a`, by Gaussian elimination with partial
/// pivoting. It is an error if `a` is singular to within rounding.
///
/// ```
/// use polyreg::{column, matrix, solve, values};
///
/// let a = matrix(&[0.0, 2.0, 4.0, 1.0], 2, 2)?;
/// assert_eq!(values(&solve(&a, &column(&[6.0, 7.0])?)?)?, [1.0, 3.0]);
/// # anyhow::Ok(())
/// ```
pub fn solve(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    trace::note("solve");
    let (a, b) = (Matrix::square(a)?, finite_column("b", b)?.numbers);
    let (p, count) = (a.height, b.len());
    ensure!(p == count, "the matrix has {p} rows, but b has {count}");

    let mut solution = by_elimination(&a, &b)?;
    // Solving again, for what rounding has left of b, gains up to one more digit.
    let missing = zip(a.rows(), b.iter()).map(|(row, b)| b - dot(row, &solution));
    let correction = by_elimination(&a, &Vec::from_iter(missing))?;
    add_scaled(&mut solution, 1.0, &correction);
    finite_weights(&solution)
}

fn by_elimination(a: &Matrix, b: &[f64]) -> Result<Vec<f64>> {
    let mut equations = Vec::from_iter(zip(a.rows(), b).map(|(row, &b)| [row, &[b]].concat()));
    eliminate(&mut equations);
    for (j, size) in column_sizes(&a.numbers, a.width).into_iter().enumerate() {
        let pivot = equations[j][j];
        ensure!(pivot.is_finite(), "the elimination overflowed an f64");
        ensure_independent(j, pivot, size, a.numbers.len()).context("the matrix is singular")?;
    }
    Ok(back_substitute(&equations))
}

fn finite_weights(weights: &[f64]) -> Result<Tensor> {
    let are_finite = weights.iter().all(|weight| weight.is_finite());
    ensure!(are_finite, "computing the weights overflowed an f64");
    column(weights)
}

/// The eigenvalues of a symmetric matrix, largest first, and its unit eigenvectors as columns in
/// the same order. Each vector's sign is chosen to make its largest entry positive.
///
/// ```
/// let a = polyreg::matrix(&[2.0, 1.0, 1.0, 2.0], 2, 2)?;
/// let (eigenvalues, _) = polyreg::symmetric_eigen(&a)?;
/// assert!((eigenvalues[0] - 3.0).abs() < 1e-14);
/// # anyhow::Ok(())
/// ```
pub fn symmetric_eigen(a: &Tensor) -> Result<(Vec<f64>, Tensor)> {
    trace::note("symmetric_eigen");
    let a = Matrix::square(a)?;
    let (p, rounding) = (a.height, 1e-10 * largest_size(&a.numbers));
    let rows: Vec<Vec<f64>> = a.rows().map(<[f64]>::to_vec).collect();
    let is_symmetric = (0..p).all(|i| (0..i).all(|j| (rows[i][j] - rows[j][i]).abs() <= rounding));
    ensure!(is_symmetric, "the matrix is not symmetric");

    let (mut eigenvalues, mut vectors) = (Vec::new(), vec![0.0; p * p]);
    for (j, (eigenvalue, vector)) in jacobi::eigenpairs(rows)?.into_iter().enumerate() {
        ensure!(eigenvalue.is_finite(), "an eigenvalue overflowed an f64");
        eigenvalues.push(eigenvalue);
        let size = largest_size(&vector);
        let is_negative = vector.iter().find(|entry| entry.abs() == size) == Some(&-size);
        for (i, entry) in vector.into_iter().enumerate() {
            vectors[i * p + j] = if is_negative { -entry } else { entry };
        }
    }
    Ok((eigenvalues, into_matrix(vectors, p, p)?))
}
