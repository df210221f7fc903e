//! Ridge, lasso and elastic net from the moments, by way of the lessons' own solvers.
//!
//! A penalised fit depends on the rows only through their covariances. So a few made-up rows with
//! the same covariances stand in for any number of real ones.

use anyhow::Result;
use polyreg::{column, elastic_net, matrix, ridge, values};
use serde::Deserialize;

use super::{basis::Basis, moments::Moments};
use crate::solvers::wide::Wide;

/// A variance this far below the mean square is rounding.
const NEGLIGIBLE: f64 = 1e-28;

/// Adds `λ (ρ Σ |wⱼ| + (1 − ρ) Σ wⱼ²)` to the mean squared error, where `w` are the weights of the
/// standardised terms, the constant apart.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Penalty {
    pub lambda: f64,
    /// ρ: 0 is ridge and 1 is the lasso.
    pub l1_share: f64,
}

pub fn fit(basis: &Basis, moments: &Moments, degree: usize, penalty: Penalty) -> Result<Vec<Wide>> {
    let n = Wide::new(moments.rows());
    let mean_product = |j, k| moments.overlap(basis, j, k) / n;
    let means: Vec<Wide> = (0..basis.terms(degree))
        .map(|j| mean_product(0, j))
        .collect();
    let y_mean = moments.with_y[0] / n;
    let covariance = |j: usize, k: usize| mean_product(j, k) - means[j] * means[k];

    // Each term that varies, and what standardises it.
    let varying: Vec<(usize, Wide)> = (1..means.len())
        .filter(|&j| covariance(j, j).high > NEGLIGIBLE * mean_product(j, j).high)
        .map(|j| (j, Wide::new(1.0 / covariance(j, j).high.sqrt())))
        .collect();
    let correlations = varying.iter().map(|&(j, by_j)| {
        let with_terms = varying.iter().map(|&(k, by_k)| covariance(j, k) * by_k);
        let with_y = (moments.with_y[j] / n - means[j] * y_mean).scaled(basis.y.scale);
        with_terms.chain([with_y]).map(|c| c * by_j).collect()
    });

    let mut weights = vec![Wide::ZERO; means.len()];
    weights[0] = y_mean;
    if !varying.is_empty() {
        let standardised = solve(&square_root(correlations.collect()), penalty)?;
        for (&(j, by_j), &weight) in varying.iter().zip(&standardised[1..]) {
            weights[j] = Wide::new(weight / basis.y.scale) * by_j;
            weights[0] = weights[0] - weights[j] * means[j];
        }
    }
    Ok(weights)
}

/// Rows whose products sum to `left`, by Cholesky's method with pivoting. The last column is y's.
fn square_root(mut left: Vec<Vec<Wide>>) -> Vec<Vec<f64>> {
    let mut rows = Vec::new();
    let mut waiting: Vec<usize> = (0..left.len()).collect();
    loop {
        waiting.sort_by(|&j, &k| left[j][j].high.total_cmp(&left[k][k].high));
        let Some(j) = waiting.pop().filter(|&j| left[j][j].high > NEGLIGIBLE) else {
            return rows;
        };
        let pivot_row = std::mem::take(&mut left[j]);
        for &k in &waiting {
            let share = pivot_row[k] / pivot_row[j];
            for (value, &pivot_value) in left[k].iter_mut().zip(&pivot_row) {
                *value = *value - share * pivot_value;
            }
        }
        let root = pivot_row[j].high.sqrt();
        rows.push(pivot_row.iter().map(|value| value.high / root).collect());
    }
}

/// Each row is given twice, with both signs, so that every mean is zero.
fn solve(rows: &[Vec<f64>], Penalty { lambda, l1_share }: Penalty) -> Result<Vec<f64>> {
    let (mut features, mut y) = (Vec::new(), Vec::new());
    let (stretch, width) = ((rows.len() as f64).sqrt(), rows[0].len());
    for row in rows {
        for factor in [stretch, -stretch] {
            features.push(1.0);
            features.extend(row[..width - 1].iter().map(|value| factor * value));
            y.push(factor * row[width - 1]);
        }
    }
    let (features, y) = (matrix(&features, y.len(), width)?, column(&y)?);
    values(&match l1_share == 0.0 {
        true => ridge(&features, &y, lambda)?,
        false => elastic_net(&features, &y, lambda, l1_share)?,
    })
}
