//! Full-batch gradient descent on the mean squared error.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::fast::{BLOCK_ROWS, add_scaled, loss_and_gradient};
use crate::input::{FEATURES, Matrix, features_and_y, weights_for};
use crate::{column, trace};

/// The result of a descent.
#[derive(Clone, Debug)]
pub struct Descent {
    /// `(p, 1)`, after the last update.
    pub weights: Tensor,
    /// The loss before each epoch's update. It ends early with the first that is not finite.
    pub losses: Vec<f64>,
}

impl Descent {
    /// The epoch, from 0, whose loss was too large for an `f64`.
    pub fn overflowed_at(&self) -> Option<usize> {
        self.losses.iter().position(|loss| !loss.is_finite())
    }

    /// Whether the loss overflowed or is rising. At a stable rate it never rises.
    pub fn diverged(&self) -> bool {
        let (Some(first), Some(last)) = (self.losses.first(), self.losses.last()) else {
            return false;
        };
        let lowest = self.losses.iter().copied().fold(*first, f64::min);
        // At the optimum, rounding alone moves the loss up and down.
        let rounding = 1e-9 * lowest + 1e-24 * first.max(1.0);
        !last.is_finite() || last - lowest > rounding
    }
}

/// Runs `epochs` updates `w ← w − rate · gradient`, from zero weights.
///
/// Divergence is a result, not an error:
///
/// ```
/// use polyreg::{DATA_A, gradient_descent, powers};
///
/// let data = DATA_A.sample(1)?;
/// let descent = gradient_descent(&powers(&data.x, 15)?, &data.y, 0.0005, 1000)?;
/// assert!(descent.diverged());
/// assert_eq!(descent.overflowed_at(), Some(21));
/// # anyhow::Ok(())
/// ```
pub fn gradient_descent(
    features: &Tensor,
    y: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<Descent> {
    let zeros = vec![0.0; Matrix::any(FEATURES, features)?.width];
    gradient_descent_from(&column(&zeros)?, features, y, rate, epochs)
}

/// [`gradient_descent`] from the `(p, 1)` weights `start`.
pub fn gradient_descent_from(
    start: &Tensor,
    features: &Tensor,
    y: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<Descent> {
    trace::note("gradient_descent");
    ensure!(
        rate.is_finite() && rate > 0.0,
        "the rate must be finite and positive, but is {rate}"
    );
    let (features, y) = features_and_y(features, y)?;
    let mut weights = weights_for(&features, "the start", start)?;
    let features = features.by_columns(BLOCK_ROWS);

    let mut losses = Vec::new();
    for _ in 0..epochs {
        // With the residuals r = X w − y, the loss is the mean of r² and the gradient is (2/n) Xᵀ r.
        let (loss, gradient) = loss_and_gradient(&features, &y, &weights);
        losses.push(loss);
        if !loss.is_finite() {
            break;
        }
        add_scaled(&mut weights, -rate, &gradient);
    }
    let weights = column(&weights)?;
    Ok(Descent { weights, losses })
}
