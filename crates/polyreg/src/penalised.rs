//! Fits with a penalty on the weights. Column 0 is the intercept's, and is never penalised.

use anyhow::{Result, bail, ensure};
use candle_core::Tensor;

use crate::{
    column,
    linalg::qr_solve,
    tensor::{Table, dot, problem},
    trace,
};

/// A pull this far below the numbers that it was summed from is rounding.
const ROUNDING: f64 = 1e-14;
/// Added to the diagonal, so that a step exists even where columns are dependent.
const DAMPING: f64 = 1e-13;

fn penalised_problem(features: &Tensor, y: &Tensor, lambda: f64) -> Result<(Table, Vec<f64>)> {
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
    let (mut table, mut y) = penalised_problem(features, y, lambda)?;
    // One more row for each weight asks it to be zero. This spares us the normal equations.
    let pull = (table.rows as f64 * lambda).sqrt();
    for j in 1..table.columns {
        let row = (0..table.columns).map(|k| if k == j { pull } else { 0.0 });
        table.numbers.extend(row);
        table.rows += 1;
        y.push(0.0);
    }
    column(&qr_solve(&table, y)?)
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
    let centre = |values: Vec<f64>| {
        let mean = values.iter().sum::<f64>() / n;
        (mean, values.iter().map(|v| v - mean).collect::<Vec<_>>())
    };
    let (y_mean, y) = centre(y);
    let centred = (1..p).map(|j| centre(table.each_row().map(|row| row[j]).collect()));
    let (means, columns): (Vec<f64>, Vec<Vec<f64>>) = centred.unzip();
    let overlaps = |a: &Vec<f64>| columns.iter().map(|b| dot(a, b) / n).collect::<Vec<_>>();
    let mut gram: Vec<Vec<f64>> = columns.iter().map(overlaps).collect();
    (0..p - 1).for_each(|j| gram[j][j] += lambda * (1.0 - l1_share));
    let mut weights = active_set(&gram, &overlaps(&y), lambda * l1_share / 2.0)?;
    weights.insert(0, y_mean - dot(&means, &weights));
    column(&weights)
}

/// Minimises `½ wᵀ gram w − targetsᵀ w + threshold Σ |wⱼ|`.
///
/// Coordinate descent crawls where columns are alike, as high powers are. This lets in one weight at
/// a time, solves for all that are in, and drops any that reaches zero on the way.
fn active_set(gram: &[Vec<f64>], targets: &[f64], threshold: f64) -> Result<Vec<f64>> {
    let p = targets.len();
    let mut weights = vec![0.0; p];
    // The weights that are in, each with its sign.
    let mut active: Vec<(usize, f64)> = Vec::new();
    for _ in 0..1000 * (p + 1) {
        let (mut pulls, mut noise) = (targets.to_vec(), vec![0.0; p]);
        for j in 0..p {
            noise[j] = ROUNDING * targets[j].abs();
            for &(k, _) in &active {
                pulls[j] -= gram[j][k] * weights[k];
                noise[j] += ROUNDING * (gram[j][k] * weights[k]).abs();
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
        cholesky_solve(gram, &active, &mut step);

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
        }
    }
    bail!("the elastic net did not settle: the columns are too alike")
}

/// Solves in place with the `active` rows and columns of `gram`.
fn cholesky_solve(gram: &[Vec<f64>], active: &[(usize, f64)], values: &mut [f64]) {
    let mut lower: Vec<Vec<f64>> = Vec::new();
    for (i, &(j, _)) in active.iter().enumerate() {
        let mut row = Vec::with_capacity(i + 1);
        for (k, above) in lower.iter().enumerate() {
            row.push((gram[j][active[k].0] - dot(&row, above)) / above[k]);
        }
        let pivot = ((gram[j][j] - dot(&row, &row)).max(0.0) + DAMPING * gram[j][j]).sqrt();
        values[i] = (values[i] - dot(&row, values)) / pivot;
        row.push(pivot);
        lower.push(row);
    }
    for (i, row) in lower.iter().enumerate().rev() {
        values[i] /= row[i];
        for k in 0..i {
            values[k] -= row[k] * values[i];
        }
    }
}
