//! The slope and the curvature of the loss.

use anyhow::{Context, Result, ensure};
use candle_core::{Tensor, Var};

use crate::fast::{add_scaled, dot};
use crate::input::{FEATURES, Matrix, features_and_y, weights_for};
use crate::{jacobi, trace};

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
    weights_for(&features_and_y(features, y)?.0, "the weights", weights)?;
    let weights = Var::from_tensor(weights)?;
    let loss = (features.matmul(&weights)? - y)?.sqr()?.mean_all()?;
    loss.backward()?.remove(&weights).context("no gradient")
}

/// The eigenvalues of the loss's Hessian (2/n) XᵀX, largest first.
///
/// The Hessian itself is never formed, since rounding would then destroy the small ones.
///
/// ```
/// let features = polyreg::powers(&polyreg::column(&[-3.0, -3.0, 3.0, 3.0])?, 1)?;
/// assert_eq!(polyreg::curvatures(&features)?, [18.0, 2.0]);
/// # anyhow::Ok(())
/// ```
pub fn curvatures(features: &Tensor) -> Result<Vec<f64>> {
    trace::note("curvatures");
    let features = Matrix::finite(FEATURES, features)?;
    let (n, p) = (features.height, features.width);
    ensure!(n >= p, "{n} rows cannot determine {p} weights");
    ensure!(
        (2.0 * dot(&features.numbers, &features.numbers)).is_finite(),
        "the sum of the squared features overflowed an f64"
    );
    // R Rᵀ has the eigenvalues of RᵀR, which is XᵀX. The rows of R become smaller and smaller, so
    // the small eigenvalues come from small entries of R Rᵀ, and not from cancellation.
    let r = longest_column_first(&features);
    let product = r.iter().map(|a| r.iter().map(|b| dot(a, b)).collect());
    let pairs = jacobi::eigenpairs(product.collect())?;
    let curvature = |(eigenvalue, _): (f64, _)| 2.0 * eigenvalue.max(0.0) / n as f64;
    Ok(pairs.into_iter().map(curvature).collect())
}

/// A `(p, p)` matrix R with RᵀR = XᵀX.
///
/// Take the longest column, remove its direction from all the columns, and repeat. Each row of R
/// says how much of one direction each column had.
fn longest_column_first(features: &Matrix) -> Vec<Vec<f64>> {
    let (n, p) = (features.height, features.width);
    let mut columns = Vec::from_iter(features.by_columns(n).chunks(n).map(<[f64]>::to_vec));
    let mut r = vec![vec![0.0; p]; p];
    for row in &mut r {
        let lengths = columns.iter().map(|column| dot(column, column).sqrt());
        let longest = lengths.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((j, length)) = longest.filter(|&(_, length)| length > 0.0) else {
            break;
        };
        // This leaves an empty column behind, which counts as zeros from now on.
        let direction = std::mem::take(&mut columns[j]);
        for (amount, column) in row.iter_mut().zip(&mut columns) {
            *amount = dot(&direction, column) / length;
            add_scaled(column, -*amount / length, &direction);
        }
        row[j] = length;
    }
    r
}
