//! The terms of a polynomial in several inputs, each input shifted and scaled without rounding.
//!
//! In place of the power xᵏ, a term has the product (x − a₀)(x − a₁)… over k nodes: Newton's basis.
//! With nodes taken from the data, the terms stay distinct even where the values bunch. With every
//! node at one centre, they are the powers about that centre.

use std::collections::HashMap;

use super::{Folds, Frame, extent, wide::Wide};

/// The nodes are chosen from at most this many rows, and the two extremes.
const ROWS_FOR_NODES: usize = 5000;

/// How many terms a polynomial of this degree has, the constant included.
pub fn term_count(inputs: usize, degree: usize) -> usize {
    (1..=degree).fold(1.0, |count, k| count * (inputs + k) as f64 / k as f64) as usize
}

/// Brings a column into \[−1, 1\].
#[derive(Clone, Copy)]
pub struct Axis {
    pub centre: f64,
    /// A power of two.
    pub scale: f64,
}

impl Axis {
    fn about(centre: f64, (low, high): (f64, f64)) -> Self {
        let reach = (high - centre).max(centre - low);
        let reach = if reach > 0.0 { reach } else { centre.abs() };
        let scale = 2_f64.powi(reach.max(1e-300).log2().ceil() as i32);
        Self { centre, scale }
    }

    fn about_mean(values: &[f64]) -> Self {
        let shift: f64 = values.iter().map(|value| value - values[0]).sum();
        Self::about(values[0] + shift / values.len() as f64, extent(values))
    }

    #[inline]
    pub fn map(self, value: f64) -> Wide {
        Wide::exact_sum(value, -self.centre).scaled(1.0 / self.scale)
    }
}

pub struct Basis {
    pub degree: usize,
    pub inputs: Vec<Axis>,
    pub y: Axis,
    /// For each input, what is subtracted from it in its first factor, its second, and so on.
    pub nodes: Vec<Vec<f64>>,
    /// The inputs that each term multiplies: `[0, 0, 1]` is a²b. The order is 1, a, b, a², ab, b²,
    /// and so on up to twice the degree, which the products of two terms reach.
    pub factors: Vec<Vec<usize>>,
    /// Term `j + 1` is the term `steps[j].0` times the input `steps[j].1` on the axis `steps[j].2`.
    pub steps: Vec<(usize, usize, Axis)>,
    /// Term `j` with one more factor of input `i` is term `raised[j][i]`.
    pub raised: Vec<Vec<usize>>,
}

impl Basis {
    /// With `centres`, the terms are the powers about them, as a penalty needs.
    pub fn new(inputs: &[Vec<f64>], y: &[f64], degree: usize, centres: Option<&[f64]>) -> Self {
        let count = 2 * degree + 1;
        let place = |(i, values): (usize, &Vec<f64>)| match centres {
            Some(centres) => (
                Axis::about(centres[i], extent(values)),
                vec![centres[i]; count],
            ),
            None => leja_nodes(values, count),
        };
        let (axes, nodes) = inputs.iter().enumerate().map(place).unzip();
        let mut basis = Self {
            degree,
            inputs: axes,
            y: Axis::about_mean(y),
            nodes,
            factors: vec![Vec::new()],
            steps: Vec::new(),
            raised: Vec::new(),
        };
        let mut places = HashMap::new();
        while basis.factors[basis.raised.len()].len() < 2 * degree {
            let parent = basis.raised.len();
            let raise = |input| {
                let mut factors = [&basis.factors[parent][..], &[input]].concat();
                factors.sort();
                *places.entry(factors.clone()).or_insert_with(|| {
                    basis
                        .steps
                        .push((parent, input, basis.next_axis(parent, input)));
                    basis.factors.push(factors);
                    basis.steps.len()
                })
            };
            let raised = (0..inputs.len()).map(raise).collect();
            basis.raised.push(raised);
        }
        basis
    }

    /// The axis of the next factor of this input that the term would get.
    pub fn next_axis(&self, term: usize, input: usize) -> Axis {
        let power = self.factors[term].iter().filter(|&&i| i == input).count();
        let (centre, scale) = (self.nodes[input][power], self.inputs[input].scale);
        Axis { centre, scale }
    }

    pub fn terms(&self, degree: usize) -> usize {
        term_count(self.inputs.len(), degree)
    }

    /// The first `count` terms at one row of inputs.
    pub fn at(&self, row: &[f64], count: usize) -> Vec<Wide> {
        let mut terms = Vec::with_capacity(count);
        terms.push(Wide::ONE);
        for &(parent, input, axis) in &self.steps[..count - 1] {
            terms.push(terms[parent] * axis.map(row[input]));
        }
        terms
    }

    /// Multiplies the first `count` terms out, in powers of the inputs less their frames' centres.
    /// Entry `[k][j]` is how much of the new term `k` is in our term `j`. The scales stay ours.
    pub fn multiplied_out(&self, frames: &[Frame], count: usize) -> Vec<Vec<Wide>> {
        let mut shares = vec![vec![Wide::ZERO; count]; count];
        shares[0][0] = Wide::ONE;
        for (j, &(parent, input, axis)) in (1..count).zip(&self.steps) {
            let shift = axis.map(frames[input].centre);
            for k in 0..=parent {
                let (share, raised) = (shares[k][parent], self.raised[k][input]);
                shares[k][j] = shares[k][j] + share * shift;
                shares[raised][j] = shares[raised][j] + share;
            }
        }
        shares
    }

    /// Takes a coefficient of term `k` from our scales to the frames'.
    pub fn rescaled(&self, coefficient: f64, k: usize, frames: &[Frame]) -> f64 {
        let rescale = |value, &i: &usize| value * (frames[i].scale / self.inputs[i].scale);
        self.factors[k].iter().fold(coefficient, rescale)
    }

    /// Whether a coefficient of term `k`, in our scales, is what rounding leaves of an exact zero.
    pub fn is_trace(&self, coefficient: f64, k: usize, frames: &[Frame]) -> bool {
        let reach = |&i: &usize| 1.0 + self.inputs[i].map(frames[i].centre).high.abs();
        let largest_effect = coefficient * self.factors[k].iter().map(reach).product::<f64>();
        largest_effect.abs() < 1e-25 * self.y.scale
    }
}

/// An input's axis, and its nodes in Leja's order: each is as far as can be from those before it.
fn leja_nodes(values: &[f64], count: usize) -> (Axis, Vec<f64>) {
    let (low, high) = extent(values);
    let axis = Axis::about((low + high) / 2.0, (low, high));
    let sample = Folds::sample(values.len(), ROWS_FOR_NODES);
    let candidates = sample.iter().map(|&i| values[i]).chain([high, low]);
    let mut distances: Vec<(f64, f64)> = candidates.map(|value| (value, 1.0)).collect();
    let next = |_| {
        let farthest = distances.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let node = farthest.map_or(low, |&(value, _)| value);
        for (value, distance) in &mut distances {
            *distance *= (*value - node).abs() / axis.scale;
        }
        node
    };
    (axis, (0..count).map(next).collect())
}
