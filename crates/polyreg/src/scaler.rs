//! Standardising columns.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use crate::{matrix, tensor::Table, trace};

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
    /// Measures the training rows. A constant column gets scale 1, so it is only centred.
    pub fn fit(features: &Tensor) -> Result<Self> {
        trace::note("Scaler::fit");
        let table = Table::finite("the feature matrix", features)?;
        let n = table.rows as f64;
        let measure = |j: usize| {
            let column = || table.each_row().map(move |row| row[j]);
            if column().all(|value| value == table.numbers[j]) {
                return (table.numbers[j], 1.0);
            }
            let mean = column().sum::<f64>() / n;
            let variance = column().map(|value| (value - mean).powi(2)).sum::<f64>() / n;
            (mean, variance.sqrt())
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
