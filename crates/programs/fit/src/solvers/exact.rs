//! Least squares from the moments: the normal equations, with twice the digits of an `f64`.
//!
//! Forming them doubles the digits that ill-conditioning costs, so this is never worse than QR in
//! `f64`, and for most data it loses none of the 16 that are kept.

use super::{
    Basis,
    wide::{Wide, dot},
};

/// An error this small, beside Σ y², is left over from the last of the 32 digits.
const ROUNDING: f64 = 1e-30;
/// A term that magnifies rounding more than this would leave fewer than five of the 32 digits.
const MAX_MAGNIFICATION: f64 = 1e26;

/// The normal equations of some rows, on the axes of a [`Basis`].
pub struct Equations {
    /// XᵀX.
    pub gram: Vec<Vec<Wide>>,
    /// Xᵀy.
    pub with_y: Vec<Wide>,
    pub y_squared: Wide,
}

impl Equations {
    pub fn rows(&self) -> f64 {
        self.gram[0][0].high
    }

    /// The sum of the squared errors of the polynomial with these weights.
    pub fn squared_error(&self, weights: &[Wide]) -> f64 {
        let share = |(j, &weight): (usize, &Wide)| {
            let before = dot(&self.gram[j][..j], weights);
            weight * ((before - self.with_y[j]).scaled(2.0) + self.gram[j][j] * weight)
        };
        match (self.y_squared + weights.iter().enumerate().map(share).sum()).high {
            error if error <= ROUNDING * self.y_squared.high => 0.0,
            error => error,
        }
    }
}

/// XᵀX as L D Lᵀ, by Cholesky's method. Terms are in order of degree, so this serves every degree.
#[derive(Default)]
pub struct Factored {
    /// The terms that the rows tell apart from those before them. The others get no weight.
    pub kept: Vec<usize>,
    lower: Vec<Vec<Wide>>,
    pivots: Vec<Wide>,
}

impl Factored {
    /// A term that is left out takes its `multiples` with it: if b² adds nothing, nor does a b².
    pub fn new(gram: &[Vec<Wide>], multiples: &[Vec<usize>]) -> Self {
        let mut this = Self::default();
        for j in 0..gram.len() {
            let divides = |k: usize| multiples.get(k).is_some_and(|of_k| of_k.contains(&j));
            if (0..j).any(|k| divides(k) && !this.keeps(k)) {
                continue;
            }
            let scaled = this.forward(&gram[j]);
            let row: Vec<Wide> = scaled
                .iter()
                .zip(&this.pivots)
                .map(|(&s, &d)| s / d)
                .collect();
            let pivot = gram[j][j] - dot(&row, &scaled);

            // The pivot is what the earlier terms cannot imitate of this one. It is real only if it
            // stands clear of the rounding in that imitation.
            let imitation = back_substitute(&this.lower, &row);
            let size = |(&k, weight): (&usize, &Wide)| weight.high.powi(2) * gram[k][k].high;
            let sizes = this.kept.iter().zip(&imitation).map(size);
            if pivot.high * MAX_MAGNIFICATION > gram[j][j].high + sizes.sum::<f64>() {
                this.kept.push(j);
                this.lower.push(row);
                this.pivots.push(pivot);
            }
        }
        this
    }

    pub fn keeps(&self, term: usize) -> bool {
        self.kept.binary_search(&term).is_ok()
    }

    /// The logarithm of the determinant of XᵀX, for the first `terms`.
    pub fn log_determinant(&self, terms: usize) -> f64 {
        let pivots = self.pivots.iter().take(terms);
        pivots.map(|pivot| pivot.high.ln()).sum()
    }

    /// The weights for degree 0, 1, 2, …, for as long as each degree adds a term.
    pub fn fits(&self, basis: &Basis, equations: &Equations) -> Vec<Vec<Wide>> {
        let reduced = self.forward(&equations.with_y);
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

    /// A vector `a` with one entry for each term, as it would be if the terms were orthonormal.
    /// Its length is √(aᵀ (XᵀX)⁻¹ a).
    pub fn orthonormal(&self, a: &[Wide]) -> Vec<f64> {
        let parts = self.forward(a).into_iter().zip(&self.pivots);
        parts.map(|(r, d)| r.high / d.high.sqrt()).collect()
    }

    /// Solves L z = `entries`, over the kept terms that have an entry.
    fn forward(&self, entries: &[Wide]) -> Vec<Wide> {
        let mut solved = Vec::with_capacity(entries.len());
        let kept = self.kept.iter().map_while(|&j| entries.get(j));
        for (&entry, row) in kept.zip(&self.lower) {
            solved.push(entry - dot(row, &solved));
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
