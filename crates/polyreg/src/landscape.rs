//! The slope and the curvature of the loss.

use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use candle_core::{Device, Tensor, Var};

use crate::{
    column,
    eigen::{MAX_SWEEPS, largest_first, pair, uncoupling},
    kernels::{add_product, dot, turn},
    qr::Triangle,
    shortcut::FEW_COLUMNS,
    table::{FEATURES, Table, finite_column, unread_problem},
    tensor::room,
    trace, tridiagonal, values,
};

/// This many numbers stay in the cache.
const BLOCK: usize = 1 << 15;

/// The `(p, 1)` gradient of the mean squared error at `weights`, as candle's autograd finds it.
///
/// On a large matrix, autograd goes back to the predictions, and the last step is done by hand.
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
    let (table, targets) = unread_problem(features, y)?;
    let (n, at) = (table.rows, finite_column("the weights", weights)?);
    let (count, columns) = (at.len(), table.columns);
    ensure!(
        count == columns,
        "there are {count} weights for {columns} features"
    );
    let slopes = |variable: &Var, predictions: &Tensor, y: &Tensor| {
        let loss = ((predictions - y)?.sqr()?.sum_all()? / n as f64)?;
        loss.backward()?.remove(variable).context("no gradient")
    };
    if n * columns <= BLOCK {
        table.ensure_finite(FEATURES)?;
        let weights = Var::from_tensor(weights)?;
        return slopes(&weights, &features.matmul(&weights)?, y);
    }
    // candle would find a slope for every feature too, so it goes back only to the predictions.
    let failure = OnceLock::new();
    let (_, gradient) = table.forth_and_back(&at, BLOCK, &|rows, predictions| {
        let found = || {
            let variable = Var::from_slice(predictions, (rows.len(), 1), &Device::Cpu)?;
            values(&slopes(&variable, &variable, &column(&targets[rows])?)?)
        };
        match found() {
            Ok(found) => predictions.copy_from_slice(&found),
            Err(error) => drop(failure.set(error)),
        }
        0.0
    });
    if gradient.iter().any(|slope| !slope.is_finite()) {
        table.ensure_finite(FEATURES)?;
    }
    failure.into_inner().map_or_else(|| column(&gradient), Err)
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
    let table = Table::finite(FEATURES, features)?;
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
    if n > p && p > FEW_COLUMNS {
        vectors = head_start(&vectors, p)?;
    }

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

/// The vectors after one turn of them all, which leaves only the shortest far from right angles.
/// Like any turn of the triangle's rows, it costs no column a digit.
fn head_start(vectors: &[f64], p: usize) -> Result<Vec<f64>> {
    let times_vectors = |a: &[f64], steps| {
        let mut product = vec![0.0; p * p];
        let sums = (&mut product[..], [p, 1]);
        add_product([p; 3], sums, 1.0, (a, [p, 1]), (vectors, steps));
        product
    };
    let (_, axes) = tridiagonal::eigen(times_vectors(vectors, [1, p]), p)?;
    Ok(times_vectors(&axes, [p, 1]))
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
