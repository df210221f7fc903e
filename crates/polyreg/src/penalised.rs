//! Fits with a penalty on the weights. Column 0 is the intercept's, and is never penalised.

use anyhow::{Result, bail, ensure};
use candle_core::Tensor;

use crate::{
    column,
    kernels::{add_scaled, dot},
    linalg::best_weights,
    shortcut::gram,
    table::{Numbers, Table, problem},
    trace,
};

/// A pull this far below the numbers that it was summed from is rounding.
const ROUNDING: f64 = 1e-14;
/// Added to the diagonal, so that a step exists even where columns are dependent.
const DAMPING: f64 = 1e-13;

fn penalised_problem<'a>(
    features: &'a Tensor,
    y: &'a Tensor,
    lambda: f64,
) -> Result<(Table<'a>, Numbers<'a>)> {
    ensure!(
        lambda.is_finite() && lambda >= 0.0,
        "lambda must be zero or more, but is {lambda}"
    );
    let (features, y) = problem(features, y)?;
    ensure!(
        features.each_row().all(|row| row[0] == 1.0),
        "column 0 must be all ones, for the intercept"
    );
    Ok((features, y))
}

/// The weights that minimise `MSE + λ Σ wⱼ²`, for `j ≥ 1`.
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
    let (table, y) = penalised_problem(features, y, lambda)?;
    column(&best_weights(&table, &y, Some(lambda))?)
}

/// The weights that minimise `MSE + λ (ρ Σ |wⱼ| + (1 − ρ) Σ wⱼ²)`, for `j ≥ 1`.
///
/// `l1_share` is ρ: 1 gives the lasso and 0 gives [`ridge`].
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
    let (table, y) = penalised_problem(features, y, lambda)?;
    let (n, p) = (table.rows as f64, table.columns);
    let y_mean = y.iter().sum::<f64>() / n;
    let means = table.means(&vec![(); p], |value, ()| value);
    // Centring leaves nothing of column 0, so y takes its place.
    let mut overlaps = gram(&table, &|rows, block| {
        for (row, y) in block.chunks_exact_mut(p).zip(&y[rows]) {
            (row.iter_mut().zip(&means)).for_each(|(value, mean)| *value -= mean);
            row[0] = y - y_mean;
        }
    });
    overlaps.iter_mut().for_each(|sum| *sum /= n);
    (1..p).for_each(|j| overlaps[j * p + j] += lambda * (1.0 - l1_share));
    let rows: Vec<&[f64]> = overlaps.chunks_exact(p).map(|row| &row[1..]).collect();
    let mut weights = active_set(&rows[1..], rows[0], lambda * l1_share / 2.0)?;
    weights.insert(0, y_mean - dot(&means[1..], &weights));
    column(&weights)
}

/// Minimises `½ wᵀ gram w − targetsᵀ w + threshold Σ |wⱼ|`.
///
/// Coordinate descent crawls where columns are alike, as high powers are. This lets in one weight at
/// a time, solves for all that are in, and drops any that reaches zero on the way.
fn active_set(gram: &[&[f64]], targets: &[f64], threshold: f64) -> Result<Vec<f64>> {
    let p = targets.len();
    let mut weights = vec![0.0; p];
    // The weights that are in, each with its sign.
    let mut active: Vec<(usize, f64)> = Vec::new();
    let mut lower = Vec::new();
    for _ in 0..1000 * (p + 1) {
        let mut pulls = targets.to_vec();
        let mut noise: Vec<f64> = targets.iter().map(|t| ROUNDING * t.abs()).collect();
        for &(k, _) in &active {
            let weight = weights[k];
            for ((pull, noise), overlap) in pulls.iter_mut().zip(&mut noise).zip(gram[k]) {
                *pull -= overlap * weight;
                *noise += ROUNDING * (overlap * weight).abs();
            }
        }
        let (mut step, mut settled) = (Vec::new(), true);
        for &(j, sign) in &active {
            step.push(pulls[j] - threshold * sign);
            settled &= (pulls[j] - threshold * sign).abs() <= noise[j];
        }
        if settled {
            let (mut strongest, mut newcomer) = (0.0, None);
            for j in 0..p {
                let strength = (pulls[j].abs() - threshold - 2.0 * noise[j]) / gram[j][j].sqrt();
                if strength > strongest {
                    (strongest, newcomer) = (strength, Some(j));
                }
            }
            let Some(j) = newcomer else {
                return Ok(weights);
            };
            step.fill(0.0);
            step.push(pulls[j] - threshold * pulls[j].signum());
            active.push((j, pulls[j].signum()));
        }
        cholesky_solve(gram, &active, &mut lower, &mut step);

        let (mut share, mut dropped) = (1.0, None);
        for (place, &(j, sign)) in active.iter().enumerate() {
            if step[place] * sign < 0.0 && -weights[j] / step[place] <= share {
                (share, dropped) = (-weights[j] / step[place], Some(place));
            }
        }
        for (&(j, _), step) in active.iter().zip(&step) {
            weights[j] += share * step;
        }
        if let Some(place) = dropped {
            weights[active.remove(place).0] = 0.0;
            lower.truncate(place);
        }
    }
    bail!("the elastic net did not settle: the columns are too alike")
}

/// Solves in place with the `active` rows and columns of `gram`. `lower` keeps the rows of their
/// Cholesky factor from one call to the next.
fn cholesky_solve(
    gram: &[&[f64]],
    active: &[(usize, f64)],
    lower: &mut Vec<Vec<f64>>,
    values: &mut [f64],
) {
    for &(j, _) in &active[lower.len()..] {
        let mut row = Vec::with_capacity(lower.len() + 1);
        for (k, above) in lower.iter().enumerate() {
            row.push((gram[j][active[k].0] - dot(&row, above)) / above[k]);
        }
        row.push(((gram[j][j] - dot(&row, &row)).max(0.0) + DAMPING * gram[j][j]).sqrt());
        lower.push(row);
    }
    for (i, row) in lower.iter().enumerate() {
        values[i] = (values[i] - dot(&row[..i], values)) / row[i];
    }
    for (i, row) in lower.iter().enumerate().rev() {
        values[i] /= row[i];
        let known = values[i];
        add_scaled(&mut values[..i], -known, row);
    }
}
