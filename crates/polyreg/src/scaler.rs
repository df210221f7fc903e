//! Standardising columns.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::fast::{standardise, sum};
use crate::input::{FEATURES, Matrix};
use crate::rounding::{largest_size, power_of_two};
use crate::{matrix, tensor::into_matrix, trace, values};

/// Values this close, relative to their size, differ only by the rounding in a high power.
const ROUNDING: f64 = 128.0 * f64::EPSILON;

/// Each column's mean and population standard deviation, as `(1, p)` tensors.
///
/// ```
/// use polyreg::{Scaler, column, values};
///
/// let scaler = Scaler::fit(&column(&[1.0, 5.0])?)?;
/// assert_eq!(values(&scaler.apply(&column(&[7.0])?)?)?, [2.0]);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct Scaler {
    pub mean: Tensor,
    pub scale: Tensor,
}

impl Scaler {
    /// Measures the training rows. A column that is constant, or would be but for rounding, gets
    /// scale 1, so it is only centred.
    pub fn fit(features: &Tensor) -> Result<Self> {
        trace::note("Scaler::fit");
        let features = Matrix::finite(FEATURES, features)?;
        let columns = features.by_columns(features.height);
        let measured = columns.chunks(features.height).map(mean_and_scale);
        let (means, scales): (Vec<f64>, Vec<f64>) = measured.unzip();
        Ok(Self {
            mean: matrix(&means, 1, means.len())?,
            scale: matrix(&scales, 1, scales.len())?,
        })
    }

    /// `(features − mean) / scale`.
    pub fn apply(&self, features: &Tensor) -> Result<Tensor> {
        trace::note("Scaler::apply");
        let raw = Matrix::finite(FEATURES, features)?;
        let (means, scales, p) = (values(&self.mean)?, values(&self.scale)?, raw.width);
        for count in [means.len(), scales.len()] {
            ensure!(count == p, "the scaler is for {count} columns, not {p}");
        }
        // `standardise` is faster than candle's operations, but only they can carry a gradient.
        if features.track_op() || self.mean.track_op() || self.scale.track_op() {
            let centred = features.broadcast_sub(&self.mean)?;
            return Ok(centred.broadcast_div(&self.scale)?);
        }
        into_matrix(standardise(&raw.numbers, &means, &scales), raw.height, p)
    }
}

fn mean_and_scale(column: &[f64]) -> (f64, f64) {
    let (first, size) = (column[0], largest_size(column));
    if column.iter().all(|x| (x - first).abs() <= ROUNDING * size) {
        return (first, 1.0);
    }
    // Scaling by this factor lets even tiny and huge values be squared.
    let (factor, n) = (1.0 / power_of_two(size), column.len() as f64);
    let mean = sum(column, |x| factor * x) / n;
    let variance = sum(column, |x| (factor * x - mean).powi(2)) / n;
    (mean / factor, variance.sqrt() / factor)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::column;

    #[test]
    fn rounding_is_judged_by_the_size_of_the_column() -> Result<()> {
        for size in [1e-300, 1e-20, 1.0, 1e20, 1e300] {
            let rounded = column(&[0.3 * size, (0.3 * size).next_up().next_up()])?;
            assert_eq!(values(&Scaler::fit(&rounded)?.scale)?, [1.0]);
            for apart in [1e-11, 2.0] {
                let varied = column(&[size, size * (1.0 + apart)])?;
                let scaled = values(&Scaler::fit(&varied)?.apply(&varied)?)?;
                assert!((scaled[0] + 1.0).abs() < 1e-4 && (scaled[1] - 1.0).abs() < 1e-4);
            }
        }
        Ok(())
    }
}
