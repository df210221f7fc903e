//! The terms of a polynomial in several inputs, each input centred and scaled without rounding.

use std::collections::HashMap;

use super::{
    extent,
    wide::{Wide, dot},
};

/// How many terms a polynomial of this degree has, the constant included.
pub fn term_count(inputs: usize, degree: usize) -> usize {
    (1..=degree).fold(1.0, |count, k| count * (inputs + k) as f64 / k as f64) as usize
}

/// Brings a column into \[−1, 1\].
#[derive(Clone, Copy)]
pub struct Axis {
    centre: f64,
    /// A power of two.
    pub scale: f64,
}

impl Axis {
    fn about(centre: f64, values: &[f64]) -> Self {
        let (low, high) = extent(values);
        let reach = (high - centre).max(centre - low).max(1e-300);
        let scale = 2_f64.powi(reach.log2().ceil() as i32);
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

    /// The polynomial with these weights at one row of inputs, in the data's units.
    pub fn predict(&self, weights: &[Wide], row: &[f64]) -> f64 {
        let mut terms = vec![Wide::ONE];
        for &(parent, input) in &self.steps[..weights.len() - 1] {
            terms.push(terms[parent] * self.inputs[input].map(row[input]));
        }
        (dot(weights, &terms).scaled(self.y.scale) + Wide::new(self.y.centre)).high
    }

    /// The same polynomial multiplied out, as coefficients of the data's own powers.
    pub fn coefficients(&self, weights: &[Wide]) -> Vec<f64> {
        // Each term, in powers of the inputs scaled but not centred.
        let mut expansions = vec![vec![Wide::ONE]];
        for &(parent, input) in &self.steps[..weights.len() - 1] {
            let mut expansion = vec![Wide::ZERO; expansions.len() + 1];
            let shift = self.inputs[input].map(0.0);
            for (k, &share) in expansions[parent].iter().enumerate() {
                let raised = self.products[k][1 + input];
                expansion[k] = expansion[k] + share * shift;
                expansion[raised] = expansion[raised] + share;
            }
            expansions.push(expansion);
        }
        let coefficient = |k: usize| {
            let shares = (k..weights.len()).map(|j| weights[j] * expansions[j][k]);
            let offset = Wide::new(if k == 0 { self.y.centre } else { 0.0 });
            let value = (shares.sum::<Wide>().scaled(self.y.scale) + offset).high;
            // Rounding leaves a trace where the answer is exactly zero.
            let reach = |&input: &usize| 1.0 + self.inputs[input].map(0.0).high.abs();
            let largest_effect = value * self.factors[k].iter().map(reach).product::<f64>();
            if largest_effect.abs() < 1e-25 * self.y.scale {
                return 0.0;
            }
            let unscale = |value, &input: &usize| value / self.inputs[input].scale;
            self.factors[k].iter().fold(value, unscale)
        };
        (0..weights.len()).map(coefficient).collect()
    }
}
