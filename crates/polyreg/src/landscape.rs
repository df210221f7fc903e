//! The slope and the curvature of the loss.

use anyhow::{Context, Result, ensure};
use candle_core::{Tensor, Var};

use crate::input::{FEATURES, Matrix, features_and_y, weights_for};
use crate::{fast::dot, gram, trace};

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
    let eigenvalues = gram::eigenvalues(&features)?.into_iter();
    Ok(eigenvalues.map(|value| 2.0 * value / n as f64).collect())
}
