//! Fits with a penalty on the weights. Column 0 is the intercept's, and is never penalised.

use anyhow::{Result, bail, ensure};
use candle_core::Tensor;

use crate::{
    column,
    linalg::qr_solve,
    tensor::{Table, dot, problem},
    trace,
};

const MAX_SWEEPS: usize = 200_000;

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
    let gram: Vec<Vec<f64>> = columns.iter().map(overlaps).collect();
    let targets = overlaps(&y);

    let settled = 1e-13 * (dot(&y, &y) / n).sqrt();
    let mut weights = vec![0.0; p - 1];
    for _ in 0..MAX_SWEEPS {
        let mut largest_move: f64 = 0.0;
        for j in (0..p - 1).filter(|&j| gram[j][j] > 0.0) {
            let pull = targets[j] - dot(&gram[j], &weights) + gram[j][j] * weights[j];
            let threshold = lambda * l1_share / 2.0;
            let shrunk = pull - pull.clamp(-threshold, threshold);
            let weight = shrunk / (gram[j][j] + lambda * (1.0 - l1_share));
            largest_move = largest_move.max((weight - weights[j]).abs() * gram[j][j].sqrt());
            weights[j] = weight;
        }
        if largest_move <= settled {
            weights.insert(0, y_mean - dot(&means, &weights));
            return column(&weights);
        }
    }
    bail!("coordinate descent did not settle in {MAX_SWEEPS} sweeps: the columns are too alike")
}
