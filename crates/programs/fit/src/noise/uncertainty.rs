//! Standard errors and 95% intervals.

use polyreg::{add_scaled, dot};

use super::{
    residuals::{self, correlation, position},
    spread::Spread,
    statistics::t_for_95,
};
use crate::solvers::{Factored, Frame, Sweep};

/// A correlation between neighbours that is worth a mention, if it is also three standard errors.
const LEAST_CORRELATION: f64 = 0.2;

/// How sure one exact fit is.
pub struct Uncertainty<'a> {
    sweep: &'a Sweep,
    factored: &'a Factored,
    degree: usize,
    /// Of the noise, taken as being of one size.
    deviation: f64,
    /// An interval is this times the root of a variance that is estimated from the residuals.
    multiplier: f64,
    /// Where the noise changes in size: how it does, and the covariance of the weights that orthonormal
    /// terms would have. That is the "sandwich" estimate.
    uneven: Option<(Spread, Vec<Vec<f64>>)>,
    /// Between the residuals of neighbouring rows, if there clearly is one.
    pub correlation: Option<f64>,
}

impl<'a> Uncertainty<'a> {
    /// There is none with a penalty, or with no more rows than terms.
    pub fn new(sweep: &'a Sweep, degree: usize, inputs: &[Vec<f64>], y: &[f64]) -> Option<Self> {
        let (factored, terms) = (sweep.factored.as_ref()?, sweep.kept(degree).count());
        let spare = y.len().checked_sub(terms).filter(|&spare| spare > 0)?;
        // Residuals are smaller than the noise, because the fit has followed some of it.
        let correction = (y.len() as f64 / spare as f64).sqrt();
        let mut sure = Self {
            sweep,
            factored,
            degree,
            deviation: correction * sweep.train_mse[degree].sqrt(),
            multiplier: correction * t_for_95(spare),
            uneven: None,
            correlation: None,
        };
        if !sweep.leaves_noise(degree) {
            return Some(sure);
        }

        let mut residuals = residuals::sorted(sweep, degree, inputs, y);
        if let Some(spread) = Spread::of(&residuals) {
            let rows_for_each = y.len() as f64 / residuals.len() as f64;
            let mut covariance = vec![vec![0.0; terms]; terms];
            for residual in &residuals {
                let variance = rows_for_each * spread.variance(residual.position);
                let at = sure.orthonormal(&residual.inputs);
                for (row, entry) in covariance.iter_mut().zip(&at) {
                    add_scaled(row, variance * entry, &at);
                }
            }
            // Each weight of the spread is estimated from its share of the rows.
            sure.multiplier = correction * t_for_95(spare.div_ceil(spread.weights.len()));
            sure.uneven = Some((spread, covariance));
        }
        if inputs.len() > 1 {
            residuals.sort_by_key(|residual| residual.index);
        }
        let values: Vec<f64> = residuals.iter().map(|residual| residual.value).collect();
        let least = LEAST_CORRELATION.max(3.0 / (values.len() as f64).sqrt());
        sure.correlation = Some(correlation(&values)).filter(|&found| found > least);
        Some(sure)
    }

    /// The noise's largest deviation over its smallest, if the intervals follow such a change.
    pub fn spread_factor(&self) -> Option<f64> {
        self.uneven.as_ref().map(|(spread, _)| spread.factor)
    }

    /// One for each of [`Sweep::coefficients`], for independent noise of one size.
    pub fn standard_errors(&self, frames: &[Frame]) -> Vec<f64> {
        let basis = &self.sweep.basis;
        let shares = basis.multiplied_out(frames, basis.terms(self.degree));
        let error = |k: usize| {
            let parts = self.factored.orthonormal(&shares[k]).into_iter();
            basis.rescaled(self.deviation * parts.fold(0.0, f64::hypot), k, frames)
        };
        self.sweep.kept(self.degree).map(error).collect()
    }

    /// Half the widths of the 95% intervals at this row: for the curve, and for a new row.
    pub fn margins(&self, row: &[f64]) -> [f64; 2] {
        let (at, mse) = (self.orthonormal(row), self.sweep.train_mse[self.degree]);
        let leverage = dot(&at, &at);
        let (of_curve, of_residuals) = match &self.uneven {
            None => (mse * leverage, mse),
            Some((spread, covariance)) => {
                let parts = covariance.iter().zip(&at).map(|(row, a)| a * dot(row, &at));
                let position = position(self.sweep, self.degree, row);
                (parts.sum(), spread.variance(position))
            }
        };
        // Where the noise is small, much of a residual is the curve's own error. Adding the two
        // variances would count that twice.
        let of_row = (of_residuals * (1.0 + leverage)).max(of_curve);
        [of_curve, of_row].map(|variance| self.multiplier * variance.sqrt())
    }

    fn orthonormal(&self, row: &[f64]) -> Vec<f64> {
        let basis = &self.sweep.basis;
        self.factored
            .orthonormal(&basis.at(row, basis.terms(self.degree)))
    }
}
