//! The lessons' gradient descent, run from zero weights to the epoch that the page is at.

use anyhow::{Result, ensure};
use fit::solvers::extent;
use polyreg::{
    Descent, Scaler, candle_core::Tensor, column, evaluate, gradient_descent, mse, powers,
    symmetric_eigen, values, with_ones,
};
use serde::{Deserialize, Serialize};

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
    /// 2 / the Hessian's largest eigenvalue, rounded down to three figures.
    pub stable_rate: Option<f64>,
}

pub struct Outcome {
    /// The fit is a polynomial in x, or with scaling in x mapped to \[−1, 1\].
    mapped_from: Option<(f64, f64)>,
    in_t: Vec<f64>,
}

pub fn run(x: &[f64], y: &[f64], degree: usize, settings: Settings) -> Result<(Progress, Outcome)> {
    ensure!(
        settings.epochs <= MAX_EPOCHS,
        "the limit is {MAX_EPOCHS} epochs"
    );
    let most_epochs = MAX_EPOCHS.min(MAX_WORK / (x.len() * (degree + 1)));
    let scaled = settings.scaled && degree > 0;
    let (mapped_from, y) = (scaled.then(|| extent(x)), column(y)?);
    let mut features = powers(&mapped(x, mapped_from)?, degree)?;
    let mut scaler = None;
    if scaled {
        let raw = features.narrow(1, 1, degree)?;
        features = with_ones(&scaler.insert(Scaler::fit(&raw)?).apply(&raw)?)?;
    }

    let epochs = settings.epochs.min(most_epochs);
    let mut descent = match settings.rate {
        // The lessons' descent refuses to stand still.
        0.0 => gradient_descent(&features, &y, 1.0, 0)?,
        rate => gradient_descent(&features, &y, rate, epochs)?,
    };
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
    Ok((progress, Outcome { mapped_from, in_t }))
}

impl Outcome {
    pub fn predict(&self, x: &[f64]) -> Result<Vec<f64>> {
        values(&evaluate(&self.in_t, &mapped(x, self.mapped_from)?)?)
    }
}

/// The ends go to exactly −1 and 1. Else, with two distinct x, the scaler would magnify the
/// rounding in their even powers.
fn mapped(x: &[f64], from: Option<(f64, f64)>) -> Result<Tensor> {
    let map = |&x: &f64| match from {
        Some((low, high)) if high > low => ((x - low) - (high - x)) / (high - low),
        Some((low, _)) => x - low,
        None => x,
    };
    column(&x.iter().map(map).collect::<Vec<_>>())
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
    let limit = 2.0 / symmetric_eigen(&hessian)?.0[0];
    let unit = 10_f64.powf(limit.log10().floor() - 2.0);
    Ok(format!("{:.2e}", (limit / unit).floor() * unit).parse()?)
}
