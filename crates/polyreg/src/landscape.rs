//! The slope and the curvature of the loss.

use anyhow::{Context, Result, bail, ensure};
use candle_core::{Tensor, Var};

use crate::{
    eigen::{MAX_SWEEPS, largest_first, pair, uncoupling},
    kernels::{dot, turn},
    qr::Triangle,
    table::{Table, blocks, finite_column, problem},
    tensor::room,
    trace, values,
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
    let (n, mut gradient) = (y.elem_count(), weights.zeros_like()?);
    // candle finds a slope for every feature too. Those of a block of rows stay in the cache.
    for rows in blocks(n, (8192 / columns).max(32)) {
        let part = |all: &Tensor| all.narrow(0, rows.start, rows.len());
        let residuals = (part(features)?.matmul(&weights)? - part(y)?)?;
        let loss = (residuals.sqr()?.sum_all()? / n as f64)?;
        gradient = (gradient + loss.backward()?.get(&weights).context("no gradient")?)?;
    }
    Ok(gradient)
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
    trace::note("curvatures");
    let table = Table::finite("the feature matrix", features)?;
    let (n, p) = (table.rows, table.columns);
    ensure!(n >= p, "{n} rows cannot determine {p} weights");
    ensure!(
        (2.0 * dot(&table.numbers, &table.numbers)).is_finite(),
        "the curvatures are too large for f64"
    );
    let mut vectors = match n > p {
        true => nearly_at_right_angles(&table),
        false => values(&features.t()?)?,
    };

    // One-sided Jacobi: turning pairs of vectors until all are at right angles makes XᵀX diagonal.
    let mut squares: Vec<f64> = vectors.chunks_exact(p).map(|v| dot(v, v)).collect();
    for _ in 0..MAX_SWEEPS {
        let mut settled = true;
        for (i, j) in (0..p).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (u, v) = pair(&mut vectors, p, i, j);
            let (first, second, coupling) = (squares[i], squares[j], dot(u, v));
            let rounding = 4.0 * p as f64 * f64::EPSILON * first.sqrt() * second.sqrt();
            if coupling.abs() <= rounding || first.min(second) < f64::MIN_POSITIVE {
                continue;
            }
            settled = false;
            let (sin, cos) = uncoupling(first, coupling, second);
            turn(u, v, sin, cos);
            (squares[i], squares[j]) = (dot(u, u), dot(v, v));
        }
        if settled {
            let order = largest_first(&squares);
            return Ok(order.iter().map(|&i| 2.0 * squares[i] / n as f64).collect());
        }
    }
    bail!("the curvatures did not settle in {MAX_SWEEPS} sweeps")
}

/// `p` short vectors whose products have the eigenvalues of XᵀX: the rows of X's triangle.
fn nearly_at_right_angles(table: &Table) -> Vec<f64> {
    // With the largest column first, the small eigenvalues keep the most digits.
    let (p, order) = (table.columns, largest_first(&table.sizes()));
    let mut sorted = room(table.numbers.len());
    (table.each_row()).for_each(|row| sorted.extend(order.iter().map(|&j| row[j])));
    let triangle = Triangle::of(&Table::owning(sorted, p), &vec![0.0; table.rows], 0.0);
    triangle.stand_in().0.slice(0..p).to_vec()
}
