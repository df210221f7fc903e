//! How good a fit is.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{fast::sum_pairs, input::Matrix, trace};

/// The mean squared error between two `(n, 1)` tensors.
///
/// A diverged prediction may hold NaN or infinity, and then so does the result.
///
/// ```
/// use polyreg::{column, mse};
///
/// assert_eq!(mse(&column(&[1.0, 5.0])?, &column(&[2.0, 2.0])?)?, 5.0);
/// # anyhow::Ok(())
/// ```
pub fn mse(prediction: &Tensor, y: &Tensor) -> Result<f64> {
    trace::note("mse");
    let (shape, wanted) = (prediction.dims(), y.dims());
    ensure!(
        shape == wanted,
        "the prediction has shape {shape:?}, but y has shape {wanted:?}"
    );
    let prediction = Matrix::any("the prediction", prediction)?;
    let y = Matrix::any("y", y)?;
    ensure!(y.width == 1, "y must have one column, but has {}", y.width);
    let squares = sum_pairs(&prediction.numbers, &y.numbers, |p, y| (p - y) * (p - y));
    Ok(squares / y.height as f64)
}

/// What a fit's training and test errors say about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagnosis {
    /// The optimiser failed, so there is no fit to judge.
    Diverged,
    /// It misses even the points that it was trained on.
    Underfit,
    /// It follows the training points, and misses new ones.
    Overfit,
    /// It is about as close to both as the noise allows.
    Good,
}
