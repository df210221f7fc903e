//! Standardising columns.

use std::iter::zip;

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{
    kernels::{unit, vectorised},
    matrix,
    table::Table,
    tensor::by_blocks,
    trace, values,
};

/// Values this close, for their size, differ only by the rounding in a high power.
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
        let table = Table::finite("the feature matrix", features)?;
        let sizes = table.sizes();
        // In units of a power of two, tiny and huge values can be squared, and nothing rounds.
        let factors: Vec<f64> = sizes.iter().map(|&size| 1.0 / unit(size)).collect();
        let means = table.means(&factors, |value, factor| value * factor);
        let both: Vec<(f64, f64)> = zip(factors, means).collect();
        let variances = table.means(&both, |value, (factor, mean)| {
            (value * factor - mean).powi(2)
        });
        let measure = |j: usize| {
            let (first, (factor, mean)) = (table.numbers[j], both[j]);
            match (table.each_row()).all(|row| (row[j] - first).abs() <= ROUNDING * sizes[j]) {
                true => (first, 1.0),
                false => (mean / factor, variances[j].sqrt() / factor),
            }
        };
        let (mean, scale): (Vec<f64>, Vec<f64>) = (0..table.columns).map(measure).unzip();
        Ok(Self {
            mean: matrix(&mean, 1, table.columns)?,
            scale: matrix(&scale, 1, table.columns)?,
        })
    }

    /// `(features − mean) / scale`.
    pub fn apply(&self, features: &Tensor) -> Result<Tensor> {
        trace::note("Scaler::apply");
        let table = Table::finite("the feature matrix", features)?;
        let (mean, scale, columns) = (&self.mean, &self.scale, table.columns);
        for fitted in [mean.elem_count(), scale.elem_count()] {
            ensure!(
                columns == fitted,
                "the scaler was fitted on {fitted} columns, not {columns}"
            );
        }
        // Only candle's own operations carry a gradient.
        if features.track_op() || mean.track_op() || scale.track_op() {
            return Ok(features.broadcast_sub(mean)?.broadcast_div(scale)?);
        }
        let means = table.side_by_side(&values(mean)?);
        let scales = table.side_by_side(&values(scale)?);
        by_blocks(table.rows, columns, &|rows, block| {
            let parts = zip(
                block.chunks_mut(means.len()),
                table.slice(rows).chunks(means.len()),
            );
            vectorised(
                #[inline(always)]
                || {
                    for (scaled, raw) in parts {
                        for ((scaled, raw), (mean, scale)) in
                            zip(zip(scaled, raw), zip(&means, &scales))
                        {
                            *scaled = (raw - mean) / scale;
                        }
                    }
                },
            );
        })
    }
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
