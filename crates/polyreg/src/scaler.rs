//! Standardising columns.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{matrix, tensor::Table, trace};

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
        let n = table.rows as f64;
        let measure = |j: usize| {
            let column = || table.each_row().map(move |row| row[j]);
            let (first, size) = (table.numbers[j], column().map(f64::abs).fold(0.0, f64::max));
            if column().all(|value| (value - first).abs() <= ROUNDING * size) {
                return (first, 1.0);
            }
            // In units of a power of two, tiny and huge values can be squared, and nothing rounds.
            let unit = size
                .max(f64::MIN_POSITIVE)
                .log2()
                .floor()
                .min(1023.0)
                .exp2();
            let column = || column().map(move |value| value / unit);
            let mean = column().sum::<f64>() / n;
            let variance = column().map(|value| (value - mean).powi(2)).sum::<f64>() / n;
            (mean * unit, variance.sqrt() * unit)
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
        let columns = Table::finite("the feature matrix", features)?.columns;
        let fitted = self.mean.elem_count();
        ensure!(
            columns == fitted,
            "the scaler was fitted on {fitted} columns, not {columns}"
        );
        Ok(features
            .broadcast_sub(&self.mean)?
            .broadcast_div(&self.scale)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{column, values};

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
