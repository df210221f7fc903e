//! Least squares from the moments: the normal equations, with twice the digits of an `f64`.
//!
//! Forming them doubles the digits that ill-conditioning costs, so this is never worse than QR in
//! `f64`, and for most data it loses none of the 16 that are kept.

use super::{
    basis::Basis,
    moments::Moments,
    wide::{Wide, dot},
};

/// A term that magnifies rounding more than this would leave fewer than five of the 32 digits.
const MAX_MAGNIFICATION: f64 = 1e26;

/// The weights for degree 0, 1, 2, …, for as long as the rows determine them.
///
/// Terms are in order of degree, so one factorisation L D Lᵀ serves every degree.
pub fn fits(basis: &Basis, moments: &Moments) -> Vec<Vec<Wide>> {
    let overlap = |j, k| moments.overlap(basis, j, k);
    let mut lower: Vec<Vec<Wide>> = Vec::new();
    let mut pivots: Vec<Wide> = Vec::new();
    // L⁻¹ Xᵀy, and the same divided by the pivots.
    let (mut reduced, mut targets) = (Vec::new(), Vec::new());
    for j in 0..basis.products.len() {
        let mut scaled = Vec::with_capacity(j);
        for (k, earlier) in lower.iter().enumerate() {
            scaled.push(overlap(j, k) - dot(earlier, &scaled));
        }
        let row: Vec<Wide> = scaled.iter().zip(&pivots).map(|(&s, &d)| s / d).collect();
        let pivot = overlap(j, j) - dot(&row, &scaled);

        // The pivot is what the earlier terms cannot imitate of this one. It is real only if it
        // stands clear of the rounding in that imitation.
        let imitation = back_substitute(&lower, &row);
        let size = |(k, weight): (usize, &Wide)| weight.high.powi(2) * overlap(k, k).high;
        let cancelled = overlap(j, j).high + imitation.iter().enumerate().map(size).sum::<f64>();
        if pivot.high * MAX_MAGNIFICATION <= cancelled {
            break;
        }
        reduced.push(moments.with_y[j] - dot(&row, &reduced));
        targets.push(reduced[j] / pivot);
        lower.push(row);
        pivots.push(pivot);
    }
    let sizes = (0..=basis.degree).map(|degree| basis.terms(degree));
    let solve = |terms| Some(back_substitute(&lower, targets.get(..terms)?));
    sizes.map_while(solve).collect()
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
