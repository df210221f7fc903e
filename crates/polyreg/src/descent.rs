//! Full-batch gradient descent on the mean squared error.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{
    column,
    kernels::add_scaled,
    qr::Triangle,
    table::{FEATURES, Table, finite_column, unread_problem},
    trace,
};

/// Fewer rows than this are quick to go through as they are.
const MANY_ROWS: usize = 32;

/// The end of a descent, and the way there.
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

    /// Whether the loss overflowed or is on its way up. At a stable rate it never rises.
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
    let zeros = vec![0.0; Table::any(FEATURES, features)?.columns];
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
        "the rate must be positive, but is {rate}"
    );
    let (features, y) = unread_problem(features, y)?;
    let mut weights = finite_column("the start", start)?.to_vec();
    ensure!(
        weights.len() == features.columns,
        "there are {} weights for {} features",
        weights.len(),
        features.columns
    );
    let (n, p) = (y.len() as f64, weights.len());
    // Finding the triangle takes as long as a few epochs, and then an epoch takes next to nothing.
    let worth_it = y.len() > MANY_ROWS.max(2 * p) && epochs > 2 + p / 4;
    if worth_it || epochs == 0 {
        features.ensure_finite(FEATURES)?;
    }
    let stand_in = worth_it.then(|| Triangle::of(&features, &y, 0.0).stand_in());
    let (rows, y) = stand_in.as_ref().map_or((&features, &*y), |(x, y)| (x, y));
    let mut losses = Vec::new();
    for _ in 0..epochs {
        let (squares, slopes) = rows.squares_and_slopes(y, &weights);
        losses.push(squares / n);
        if !squares.is_finite() {
            features.ensure_finite(FEATURES)?;
            break;
        }
        add_scaled(&mut weights, -rate * 2.0 / n, &slopes);
    }
    Ok(Descent {
        weights: column(&weights)?,
        losses,
    })
}
