//! The method behind the elastic net.
//!
//! Lesson 17's coordinate descent needs millions of sweeps when columns are alike, as high powers
//! are. The active-set method reaches the same optimum in a few steps. It keeps a list of the
//! weights that are not zero, which are called active, and repeats these two moves:
//!
//! - If the active weights are at their optimum, it activates the weight that is pulled hardest.
//! - It moves the active weights towards their optimum. If one reaches zero on the way, the move
//!   ends there, and that weight leaves the list.

use anyhow::{Result, bail};

use crate::elimination::{back_substitute, eliminate};
use crate::fast::{dot, sum_pairs};

/// The relative rounding error that is allowed for in a sum.
const ROUNDING: f64 = 1e-14;
/// This is added to the diagonal, so that a step exists even where columns are dependent.
const DAMPING: f64 = 1e-13;

/// A weight that is allowed to differ from zero, on the side that `sign` gives.
struct Active {
    index: usize,
    sign: f64,
}

/// The w that minimises `½ wᵀ gram w − targetsᵀ w + threshold Σ |wⱼ|`.
pub fn minimise(gram: &[Vec<f64>], targets: &[f64], threshold: f64) -> Result<Vec<f64>> {
    let p = targets.len();
    let mut weights = vec![0.0; p];
    let mut active: Vec<Active> = Vec::new();
    let max_steps = 1000 * (p + 1);
    for _ in 0..max_steps {
        // The pull on a weight is minus the slope of the first two terms.
        let (mut pulls, mut errors) = (Vec::with_capacity(p), Vec::with_capacity(p));
        for (row, target) in gram.iter().zip(targets) {
            pulls.push(target - dot(row, &weights));
            errors.push(ROUNDING * (target.abs() + sum_pairs(row, &weights, |g, w| (g * w).abs())));
        }
        // At the optimum, the penalty cancels the pull on each active weight.
        let net_pull = |weight: &Active| pulls[weight.index] - threshold * weight.sign;
        let mut net_pulls: Vec<f64> = active.iter().map(net_pull).collect();

        let is_optimal = |weight: &Active| net_pull(weight).abs() <= errors[weight.index];
        if active.iter().all(is_optimal) {
            let excess =
                |j: usize| (pulls[j].abs() - threshold - 2.0 * errors[j]) / gram[j][j].sqrt();
            let candidates = (0..p).filter(|&j| excess(j) > 0.0);
            // Of several equal ones, this takes the first.
            let Some(index) = candidates.min_by(|&a, &b| excess(b).total_cmp(&excess(a))) else {
                return Ok(weights);
            };
            let sign = pulls[index].signum();
            net_pulls.fill(0.0);
            net_pulls.push(pulls[index] - threshold * sign);
            active.push(Active { index, sign });
        }
        let step = step_to_optimum(gram, &active, &net_pulls);
        move_until_zero(&mut weights, &mut active, &step);
    }
    bail!("the elastic net did not converge in {max_steps} steps")
}

/// The change in the active weights that makes their net pulls zero.
fn step_to_optimum(gram: &[Vec<f64>], active: &[Active], net_pulls: &[f64]) -> Vec<f64> {
    let mut equations = Vec::with_capacity(active.len());
    for (i, (weight, &net_pull)) in active.iter().zip(net_pulls).enumerate() {
        let row = &gram[weight.index];
        // Dividing by this makes the choice of pivots independent of the columns' units.
        let length = row[weight.index].sqrt();
        let numbers = active.iter().map(|it| row[it.index]).chain([net_pull]);
        let mut equation: Vec<f64> = numbers.map(|number| number / length).collect();
        equation[i] *= 1.0 + DAMPING;
        equations.push(equation);
    }
    eliminate(&mut equations);
    back_substitute(&equations)
}

/// Adds `step` to the active weights, or the fraction of it at which the first one reaches zero.
fn move_until_zero(weights: &mut [f64], active: &mut Vec<Active>, step: &[f64]) {
    let (mut fraction, mut leaving) = (1.0, None);
    for (i, weight) in active.iter().enumerate() {
        let zero_at = -weights[weight.index] / step[i];
        if step[i] * weight.sign < 0.0 && zero_at <= fraction {
            (fraction, leaving) = (zero_at, Some(i));
        }
    }
    for (weight, change) in active.iter().zip(step) {
        weights[weight.index] += fraction * change;
    }
    if let Some(i) = leaving {
        weights[active.remove(i).index] = 0.0;
    }
}
