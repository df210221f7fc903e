//! The lessons' gradient descent, run from zero weights to the epoch that the page is at.

use anyhow::{Result, ensure};
use polyreg::{
    Descent, Interval, Scaler, candle_core::Tensor, column, evaluate, gradient_descent, mse,
    powers, symmetric_eigen, values, with_ones,
};
use serde::{Deserialize, Serialize};

use super::orthogonal::times_t;

const MAX_EPOCHS: usize = 100_000;
/// Points × weights × epochs: about a quarter of a second.
const MAX_WORK: usize = 300_000_000;
const LOSSES_SENT: usize = 300;

#[derive(Clone, Copy, Deserialize)]
pub struct Settings {
    pub rate: f64,
    pub scaled: bool,
    pub epochs: usize,
}

#[derive(Serialize)]
pub struct Progress {
    /// How many were run: fewer than asked at the limit, or if the loss overflowed.
    pub epochs: usize,
    pub most_epochs: usize,
    /// Epochs, each with the loss after that many updates.
    pub losses: Vec<(usize, f64)>,
    pub diverged: bool,
    /// 2 / the Hessian's largest eigenvalue.
    pub stable_rate: Option<f64>,
}

pub struct Outcome {
    pub progress: Progress,
    /// The fit is a polynomial in x, or with scaling in x mapped to \[−1, 1\].
    interval: Interval,
    in_t: Vec<f64>,
}

pub fn run(x: &[f64], y: &[f64], degree: usize, settings: Settings) -> Result<Outcome> {
    ensure!(
        settings.epochs <= MAX_EPOCHS,
        "the limit is {MAX_EPOCHS} epochs"
    );
    let most_epochs = MAX_EPOCHS.min(MAX_WORK / (x.len() * (degree + 1)));
    let (x, y) = (column(x)?, column(y)?);
    let scaled = settings.scaled && degree > 0;
    let unchanged = Interval {
        low: -1.0,
        high: 1.0,
    };
    let interval = if scaled { Interval::of(&x)? } else { unchanged };
    let mut features = powers(&interval.map(&x)?, degree)?;
    let mut scaler = None;
    if scaled {
        let raw = features.narrow(1, 1, degree)?;
        features = with_ones(&scaler.insert(Scaler::fit(&raw)?).apply(&raw)?)?;
    }

    let epochs = settings.epochs.min(most_epochs);
    let mut descent = gradient_descent(&features, &y, settings.rate, epochs)?;
    if descent.overflowed_at().is_none() {
        descent
            .losses
            .push(mse(&features.matmul(&descent.weights)?, &y)?);
    }
    let mut in_t = values(&descent.weights)?;
    if let Some(Scaler { mean, scale }) = scaler {
        for ((j, mean), scale) in (1..).zip(values(&mean)?).zip(values(&scale)?) {
            in_t[j] /= scale;
            in_t[0] -= in_t[j] * mean;
        }
    }
    let progress = Progress {
        epochs: descent.losses.len() - 1,
        most_epochs,
        losses: thinned(&descent),
        diverged: descent.diverged(),
        stable_rate: stable_rate(&features).ok(),
    };
    Ok(Outcome {
        progress,
        interval,
        in_t,
    })
}

impl Outcome {
    pub fn predict(&self, x: &[f64]) -> Result<Vec<f64>> {
        values(&evaluate(&self.in_t, &self.interval.map(&column(x)?)?)?)
    }

    /// Of the powers of x.
    pub fn coefficients(&self) -> Vec<f64> {
        let Interval { low, high } = self.interval;
        let half = if high > low { (high - low) / 2.0 } else { 1.0 };
        let horner = |sum: Vec<f64>, coefficient: &f64| {
            let mut sum = times_t(&sum, (low + high) / 2.0, half);
            sum[0] += coefficient;
            sum
        };
        self.in_t
            .iter()
            .rev()
            .fold(vec![0.0; self.in_t.len()], horner)
    }
}

/// Closest together at the start, where the loss moves most.
fn thinned(descent: &Descent) -> Vec<(usize, f64)> {
    let last = descent.losses.len() - 1;
    let share = |i: usize| (i as f64 / LOSSES_SENT as f64).powi(2);
    let mut epochs: Vec<usize> = (0..=LOSSES_SENT)
        .map(|i| (share(i) * last as f64) as usize)
        .collect();
    epochs.dedup();
    epochs.iter().map(|&i| (i, descent.losses[i])).collect()
}

fn stable_rate(features: &Tensor) -> Result<f64> {
    let hessian = (features.t()?.matmul(features)? * (2.0 / features.dim(0)? as f64))?;
    Ok(2.0 / symmetric_eigen(&hessian)?.0[0])
}
