//! The terms of a polynomial in several inputs, each input centred and scaled without rounding.

use std::collections::HashMap;

use crate::{
    formula::Frame,
    solvers::{extent, wide::Wide},
};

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
    fn about(centre: f64, values: &[f64]) -> Self {
        let (low, high) = extent(values);
        let reach = (high - centre).max(centre - low);
        let reach = if reach > 0.0 { reach } else { centre.abs() };
        let scale = 2_f64.powi(reach.max(1e-300).log2().ceil() as i32);
        Self { centre, scale }
    }

    fn about_mean(values: &[f64]) -> Self {
        let shift: f64 = values.iter().map(|value| value - values[0]).sum();
        Self::about(values[0] + shift / values.len() as f64, values)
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
    /// The inputs that each term multiplies: `[0, 0, 1]` is a²b. The order is 1, a, b, a², ab, b²,
    /// and so on up to twice the degree, which the products of two terms reach.
    pub factors: Vec<Vec<usize>>,
    /// Term `j + 1` is the term `steps[j].0` times the input `steps[j].1`.
    pub steps: Vec<(usize, usize)>,
    /// Term `j` times term `k` is term `products[j][k]`.
    pub products: Vec<Vec<usize>>,
}

impl Basis {
    /// Centring the inputs keeps the terms apart, but changes what a penalty on them means.
    pub fn new(inputs: &[Vec<f64>], y: &[f64], degree: usize, centred: bool) -> Self {
        let (mut factors, mut steps) = (vec![Vec::new()], Vec::new());
        let mut parent = 0;
        while factors[parent].len() < 2 * degree {
            for input in factors[parent].last().copied().unwrap_or(0)..inputs.len() {
                factors.push([&factors[parent][..], &[input]].concat());
                steps.push((parent, input));
            }
            parent += 1;
        }
        let places: HashMap<&Vec<usize>, usize> = factors.iter().zip(0..).collect();
        let terms = &factors[..term_count(inputs.len(), degree)];
        let product = |a: &[usize], b: &[usize]| {
            let mut both = [a, b].concat();
            both.sort();
            places[&both]
        };
        let row = |a: &Vec<usize>| terms.iter().map(|b| product(a, b)).collect();
        let axis = |values: &Vec<f64>| match centred {
            true => Axis::about_mean(values),
            false => Axis::about(0.0, values),
        };
        Self {
            degree,
            inputs: inputs.iter().map(axis).collect(),
            y: Axis::about_mean(y),
            products: terms.iter().map(row).collect(),
            factors,
            steps,
        }
    }

    pub fn terms(&self, degree: usize) -> usize {
        term_count(self.inputs.len(), degree)
    }

    /// The first `count` terms at one row of inputs.
    pub fn at(&self, row: &[f64], count: usize) -> Vec<Wide> {
        let mut terms = Vec::with_capacity(count);
        terms.push(Wide::ONE);
        for &(parent, input) in &self.steps[..count - 1] {
            terms.push(terms[parent] * self.inputs[input].map(row[input]));
        }
        terms
    }

    /// Multiplies the first `count` terms out, in powers of the inputs less their frames' centres.
    /// Entry `[k][j]` is how much of the new term `k` is in our term `j`. The scales stay ours.
    pub fn multiplied_out(&self, frames: &[Frame], count: usize) -> Vec<Vec<Wide>> {
        let mut shares = vec![vec![Wide::ZERO; count]; count];
        shares[0][0] = Wide::ONE;
        for (j, &(parent, input)) in (1..count).zip(&self.steps) {
            let shift = self.inputs[input].map(frames[input].centre);
            for k in 0..=parent {
                let (share, raised) = (shares[k][parent], self.products[k][1 + input]);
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
