//! Ridge, lasso and elastic net from the moments, by way of the lessons' own solvers.
//!
//! A penalised fit depends on the rows only through their covariances. So a few made-up rows with
//! the same covariances stand in for any number of real ones.

use anyhow::Result;
use polyreg::{column, elastic_net, matrix, ridge, values};
use serde::Deserialize;

use super::{Basis, Equations, Factored, Frame, extent, wide::Wide};

/// An input is far from zero if the middle of its range is this many times the range away.
const FAR: f64 = 5.0;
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

/// Zero, unless the input is far from it. The plain powers of a year are so alike that any penalty
/// on them would straighten the curve.
pub fn centre(values: &[f64]) -> f64 {
    let (low, high) = extent(values);
    match (low + high).abs() / 2.0 > FAR * (high - low) {
        true => Frame::round((low, high)).centre,
        false => 0.0,
    }
}

/// The weights for each degree of the basis.
pub fn fits(basis: &Basis, equations: &Equations, penalty: Penalty) -> Result<Vec<Vec<Wide>>> {
    let (gram, n) = (&equations.gram, Wide::new(equations.rows()));
    // The columns of a square root of XᵀX. Without their first entry, they are centred.
    let factored = Factored::new(gram, &[]);
    let centred = |products: &[Wide]| factored.orthonormal(products).split_off(1);
    let y = centred(&equations.with_y);
    // Each term that varies, with its deviation and its column.
    let varying = (1..gram.len()).filter_map(|j| {
        let squares = (gram[j][j] - gram[0][j] * gram[0][j] / n).high;
        let varies = squares > NEGLIGIBLE * gram[j][j].high;
        varies.then(|| (j, (squares / n.high).sqrt(), centred(&gram[j])))
    });
    let varying: Vec<_> = varying.collect();

    let fit = |degree| {
        let mut weights = vec![Wide::ZERO; basis.terms(degree)];
        weights[0] = equations.with_y[0] / n;
        let used = &varying[..varying.partition_point(|(j, ..)| *j < weights.len())];
        let row = |i: usize| {
            let terms = used
                .iter()
                .map(|(_, deviation, column)| column[i] / deviation);
            let row = terms.chain([y[i] * basis.y.scale]);
            row.map(|value| value / n.high.sqrt()).collect()
        };
        let height = factored.kept.partition_point(|&j| j < weights.len()) - 1;
        if height > 0 {
            let standardised = solve(&Vec::from_iter((0..height).map(row)), penalty)?;
            for (&(j, deviation, _), weight) in used.iter().zip(&standardised[1..]) {
                weights[j] = Wide::new(weight / basis.y.scale / deviation);
                weights[0] = weights[0] - weights[j] * gram[0][j] / n;
            }
        }
        Ok(weights)
    };
    (0..=basis.degree).map(fit).collect()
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
