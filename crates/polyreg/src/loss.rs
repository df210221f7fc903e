//! How good a fit is.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{kernels::sum_over, table::Table, trace};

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
    ensure!(
        prediction.dims() == y.dims(),
        "the prediction has shape {:?}, but y has shape {:?}",
        prediction.dims(),
        y.dims()
    );
    let y = Table::any("y", y)?;
    ensure!(
        y.columns == 1,
        "y must have one column, but has {}",
        y.columns
    );
    let y = y.numbers;
    let prediction = Table::any("the prediction", prediction)?.numbers;
    Ok(sum_over(&prediction, &y, |p, y| (p - y) * (p - y)) / y.len() as f64)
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
