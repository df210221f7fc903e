//! Least squares from the moments: the normal equations, with twice the digits of an `f64`.
//!
//! Forming them doubles the digits that ill-conditioning costs, so this is never worse than QR in
//! `f64`, and for most data it loses none of the 16 that are kept.

use super::{basis::Basis, moments::Moments};
use crate::solvers::wide::{Wide, dot};

/// A term that magnifies rounding more than this would leave fewer than five of the 32 digits.
const MAX_MAGNIFICATION: f64 = 1e26;

/// XᵀX as L D Lᵀ. Terms are in order of degree, so one factorisation serves every degree.
#[derive(Default)]
pub struct Factored {
    /// The terms that the rows tell apart from those before them. The others get no weight.
    pub kept: Vec<usize>,
    lower: Vec<Vec<Wide>>,
    pivots: Vec<Wide>,
}

impl Factored {
    pub fn new(basis: &Basis, moments: &Moments) -> Self {
        let overlap = |j, k| moments.overlap(basis, j, k);
        let mut this = Self::default();
        let mut ruled_out = vec![false; basis.factors.len()];
        for j in 0..basis.products.len() {
            if ruled_out[j] {
                continue;
            }
            let scaled = this.forward(basis.products.len(), |k| overlap(j, k));
            let row: Vec<Wide> = scaled
                .iter()
                .zip(&this.pivots)
                .map(|(&s, &d)| s / d)
                .collect();
            let pivot = overlap(j, j) - dot(&row, &scaled);

            // The pivot is what the earlier terms cannot imitate of this one. It is real only if it
            // stands clear of the rounding in that imitation.
            let imitation = back_substitute(&this.lower, &row);
            let size = |(&k, weight): (&usize, &Wide)| weight.high.powi(2) * overlap(k, k).high;
            let sizes = this.kept.iter().zip(&imitation).map(size);
            if pivot.high * MAX_MAGNIFICATION > overlap(j, j).high + sizes.sum::<f64>() {
                this.kept.push(j);
                this.lower.push(row);
                this.pivots.push(pivot);
            } else {
                // If b² adds nothing, nor does a b².
                basis.products[j]
                    .iter()
                    .for_each(|&multiple| ruled_out[multiple] = true);
            }
        }
        this
    }

    /// The weights for degree 0, 1, 2, …, for as long as each degree adds a term.
    pub fn fits(&self, basis: &Basis, moments: &Moments) -> Vec<Vec<Wide>> {
        let reduced = self.forward(basis.products.len(), |j| moments.with_y[j]);
        let targets: Vec<Wide> = reduced
            .iter()
            .zip(&self.pivots)
            .map(|(&r, &d)| r / d)
            .collect();
        let solve = |degree| {
            let kept = &self.kept[..self.kept.partition_point(|&j| j < basis.terms(degree))];
            kept.last().filter(|&&j| basis.factors[j].len() == degree)?;
            let mut weights = vec![Wide::ZERO; basis.terms(degree)];
            for (&j, weight) in kept
                .iter()
                .zip(back_substitute(&self.lower, &targets[..kept.len()]))
            {
                weights[j] = weight;
            }
            Some(weights)
        };
        (0..=basis.degree).map_while(solve).collect()
    }

    /// The deviation of Σ `shares[j]` · weight `j`, for noise of deviation 1: √(aᵀ (XᵀX)⁻¹ a).
    pub fn spread(&self, shares: &[Wide]) -> f64 {
        let reduced = self.forward(shares.len(), |j| shares[j]);
        let parts = reduced
            .iter()
            .zip(&self.pivots)
            .map(|(r, d)| r.high / d.high.sqrt());
        parts.fold(0.0, f64::hypot)
    }

    /// Solves L z = `entry`, over the kept ones among the first `terms`.
    fn forward(&self, terms: usize, entry: impl Fn(usize) -> Wide) -> Vec<Wide> {
        let mut solved = Vec::with_capacity(terms);
        for (&j, row) in self
            .kept
            .iter()
            .zip(&self.lower)
            .take_while(|&(&j, _)| j < terms)
        {
            solved.push(entry(j) - dot(row, &solved));
        }
        solved
    }
}

/// Solves Lᵀ w = `targets`, where L has ones on its diagonal.
fn back_substitute(lower: &[Vec<Wide>], targets: &[Wide]) -> Vec<Wide> {
    let mut weights = targets.to_vec();
    for j in (0..weights.len()).rev() {
        let known = weights[j];
        for (weight, &share) in weights.iter_mut().zip(&lower[j]) {
            *weight = *weight - share * known;
        }
    }
    weights
}
