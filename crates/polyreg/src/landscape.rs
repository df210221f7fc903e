//! The slope and the curvature of the loss.

use anyhow::{Context, Result, bail, ensure};
use candle_core::{Tensor, Var};

use crate::{
    tensor::{Table, dot, finite_column, problem},
    trace,
};

/// The `(p, 1)` gradient of the mean squared error at `weights`, as candle's autograd finds it.
///
/// ```
/// use polyreg::{autograd_gradient, column, values};
///
/// // The loss (3w − 1)² has the slope 6 (3w − 1).
/// let gradient = autograd_gradient(&column(&[3.0])?, &column(&[1.0])?, &column(&[2.0])?)?;
/// assert_eq!(values(&gradient)?, [30.0]);
/// # anyhow::Ok(())
/// ```
pub fn autograd_gradient(features: &Tensor, y: &Tensor, weights: &Tensor) -> Result<Tensor> {
    trace::note("autograd_gradient");
    let columns = problem(features, y)?.0.columns;
    let count = finite_column("the weights", weights)?.len();
    ensure!(
        count == columns,
        "there are {count} weights for {columns} features"
    );
    let weights = Var::from_tensor(weights)?;
    let loss = (features.matmul(&weights)? - y)?.sqr()?.mean_all()?;
    loss.backward()?.remove(&weights).context("no gradient")
}

/// The eigenvalues of the loss's Hessian (2/n) XᵀX, largest first.
///
/// The Hessian is never formed, since that would lose the small ones to rounding.
///
/// ```
/// let features = polyreg::matrix(&[1.0, -3.0, 1.0, 3.0], 2, 2)?;
/// assert_eq!(polyreg::curvatures(&features)?, [18.0, 2.0]);
/// # anyhow::Ok(())
/// ```
pub fn curvatures(features: &Tensor) -> Result<Vec<f64>> {
    const MAX_SWEEPS: usize = 100;
    trace::note("curvatures");
    let table = Table::finite("the feature matrix", features)?;
    let (n, p) = (table.rows, table.columns);
    ensure!(n >= p, "{n} rows cannot determine {p} weights");
    ensure!(
        (2.0 * dot(&table.numbers, &table.numbers)).is_finite(),
        "the curvatures are too large for f64"
    );
    let column = |j: usize| table.each_row().map(|row| row[j]).collect();
    let mut columns: Vec<Vec<f64>> = (0..p).map(column).collect();

    // One-sided Jacobi: turning pairs of columns until all are at right angles makes XᵀX diagonal.
    for _ in 0..MAX_SWEEPS {
        let mut settled = true;
        for (i, j) in (0..p).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let [u, v] = columns.get_disjoint_mut([i, j])?;
            let (first, second, coupling) = (dot(u, u), dot(v, v), dot(u, v));
            let rounding = n as f64 * f64::EPSILON * first.sqrt() * second.sqrt();
            if coupling.abs() <= rounding || first.min(second) < f64::MIN_POSITIVE {
                continue;
            }
            settled = false;
            let (sin, cos) = (0.5 * (2.0 * coupling / (second - first)).atan()).sin_cos();
            for (u, v) in u.iter_mut().zip(v) {
                (*u, *v) = (cos * *u - sin * *v, sin * *u + cos * *v);
            }
        }
        if settled {
            let curvature = |column: &Vec<f64>| 2.0 * dot(column, column) / n as f64;
            let mut found: Vec<f64> = columns.iter().map(curvature).collect();
            found.sort_by(|a, b| b.total_cmp(a));
            return Ok(found);
        }
    }
    bail!("the curvatures did not settle in {MAX_SWEEPS} sweeps")
}
