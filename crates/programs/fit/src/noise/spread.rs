//! Noise whose size changes along the curve.
//!
//! The logarithm of its variance is a polynomial in the rows' rank along the curve, fitted to the
//! squared residuals by maximum likelihood. This is Harvey's model, a gamma regression. Ranks keep
//! a few distant rows from deciding the shape.

use polyreg::{add_scaled, dot};

use super::{
    residuals::{MOST_GROUPS, Residual, correlation, groups},
    statistics::chance_of_leaving,
};
use crate::solvers::{distinct, extent};

const HIGHEST_DEGREE: usize = 6;
/// Degree k takes this many rows times k², or the fit would follow chance at the two ends.
const ROWS_FOR_A_LINE: usize = 12;
/// The chance of taking even noise for uneven, and then that of each needless further degree.
const RISKS: [f64; 2] = [0.005, 0.05];
/// If the deviation changes by less than this factor, intervals of one size cover well enough.
const LEAST_FACTOR: f64 = 1.3;
const ITERATIONS: usize = 30;

pub struct Spread {
    /// Each distinct position, with its mean rank on a scale from 0 to 1.
    ranks: Vec<(f64, f64)>,
    /// Of the Chebyshev polynomials.
    pub weights: Vec<f64>,
    mean_square: f64,
    /// The largest deviation over the smallest.
    pub factor: f64,
}

impl Spread {
    /// There is none unless the size clearly changes.
    pub fn of(residuals: &[Residual]) -> Option<Self> {
        let (rows, mut below) = (residuals.len(), 0.0);
        let rank = |tied: &[Residual]| {
            let share = tied.len() as f64 / rows as f64;
            below += share;
            (tied[0].position, below - share / 2.0)
        };
        let ties = residuals.chunk_by(|a, b| a.position == b.position);
        let ranks: Vec<_> = ties.map(rank).collect();
        let mean_square = mean(residuals, |it| it.value.powi(2));
        // The small addition keeps the logarithm of an exact zero finite.
        let summary = |group| {
            let square = mean(group, |it| it.value.powi(2)) / mean_square + 1e-6;
            (mean(group, |it| rank_at(&ranks, it.position)), square)
        };
        let (places, squares): (Vec<_>, Vec<_>) =
            groups(residuals, MOST_GROUPS).map(summary).unzip();
        let top = (distinct(&places, HIGHEST_DEGREE + 1) - 1).min((rows / ROWS_FOR_A_LINE).isqrt());
        let column = |k| places.iter().map(|&rank| chebyshev(k, rank)).collect();
        let columns: Vec<Vec<f64>> = (0..=top).map(column).collect();

        let fits = (0..=top).map(|degree| Regression::new(&columns[..=degree], &squares));
        let best = fits.reduce(|kept, next| if next.beats(&kept) { next } else { kept })?;
        let (low, high) = extent(&best.log_variances);
        let factor = ((high - low) / 2.0).exp();
        (factor > LEAST_FACTOR).then_some(Self {
            ranks,
            weights: best.weights,
            mean_square,
            factor,
        })
    }

    /// The residuals' variance at a position. Beyond the data, it is that of the nearest end.
    pub fn variance(&self, position: f64) -> f64 {
        let (rank, weights) = (rank_at(&self.ranks, position), self.weights.iter().zip(0..));
        let logarithm: f64 = weights.map(|(weight, k)| weight * chebyshev(k, rank)).sum();
        self.mean_square * logarithm.exp()
    }
}

struct Regression {
    weights: Vec<f64>,
    log_variances: Vec<f64>,
    /// Each square over its fitted variance, less 1.
    misses: Vec<f64>,
}

impl Regression {
    /// By Fisher scoring, one weight at a time.
    fn new(columns: &[Vec<f64>], squares: &[f64]) -> Self {
        let mut fit = Self {
            weights: vec![0.0; columns.len()],
            log_variances: vec![0.0; squares.len()],
            misses: squares.iter().map(|square| square - 1.0).collect(),
        };
        for (k, column) in (0..ITERATIONS).flat_map(|_| columns.iter().enumerate()) {
            let step = (dot(column, &fit.misses) / dot(column, column)).clamp(-0.5, 0.5);
            fit.weights[k] += step;
            add_scaled(&mut fit.log_variances, step, column);
            let pairs = squares.iter().zip(&fit.log_variances);
            fit.misses = pairs
                .map(|(square, log)| square / log.exp() - 1.0)
                .collect();
        }
        fit
    }

    fn deviance(&self) -> f64 {
        self.misses
            .iter()
            .map(|miss| 2.0 * (miss - miss.ln_1p()))
            .sum()
    }

    /// The quasi-likelihood F test. It measures the squares' scatter, and so allows for heavy tails.
    fn beats(&self, simpler: &Self) -> bool {
        // Drifting noise stays large for a while, which is no lasting change in its size.
        let drift = correlation(&self.misses).max(0.0);
        let scatter = dot(&self.misses, &self.misses) * (1.0 + drift) / (1.0 - drift);
        let share = scatter / (scatter + (simpler.deviance() - self.deviance()).max(0.0));
        let added = self.weights.len() - simpler.weights.len();
        let risk = RISKS[usize::from(simpler.weights.len() > 1)] / added as f64;
        chance_of_leaving(share, added, self.misses.len() - self.weights.len()) < risk
    }
}

fn mean(residuals: &[Residual], value: impl Fn(&Residual) -> f64) -> f64 {
    residuals.iter().map(value).sum::<f64>() / residuals.len() as f64
}

/// Interpolates between the positions on either side.
fn rank_at(ranks: &[(f64, f64)], position: f64) -> f64 {
    let next = ranks.partition_point(|&(at, _)| at < position);
    match ranks[next.saturating_sub(1)..] {
        [(a, low), (b, high), ..] if next > 0 => low + (high - low) * (position - a) / (b - a),
        ref end => end[0].1,
    }
}

fn chebyshev(degree: usize, rank: f64) -> f64 {
    (degree as f64 * (2.0 * rank - 1.0).acos()).cos()
}
