//! A curve in one input, known by its values, in Newton's form: c₀ + (x − a₀)(c₁ + (x − a₁)(…)).
//!
//! Where points bunch, powers about any one centre cancel beyond the digits of an `f64`. This
//! form, with its nodes among those points, does not.

use super::{Domain, Formula, Frame, shortened};
use crate::{
    solvers::{extent, grid, wide::Wide},
    wording::in_full,
};

#[derive(Clone)]
pub struct Newton {
    nodes: Vec<f64>,
    /// Divides each (x − node).
    scale: f64,
    coefficients: Vec<Wide>,
}

impl Newton {
    /// The polynomial of this degree that is `value(i)` at `x[i]`. There are enough distinct x.
    pub fn through(x: &[f64], value: impl Fn(usize) -> f64, degree: usize) -> Self {
        let scale = Frame::round(extent(x)).scale;
        // Leja's order: each node is as far as can be from those before it.
        let (mut distances, mut chosen) = (vec![0.0_f64; x.len()], Vec::new());
        for _ in 0..=degree {
            let farther = |&i: &usize, &j: &usize| {
                distances[i]
                    .total_cmp(&distances[j])
                    .then(x[j].total_cmp(&x[i]))
            };
            let next = (0..x.len()).max_by(farther).unwrap_or(0);
            for (distance, other) in distances.iter_mut().zip(x) {
                *distance += (other - x[next]).abs().ln();
            }
            chosen.push(next);
        }
        let nodes: Vec<f64> = chosen.iter().map(|&i| x[i]).collect();
        let mut coefficients: Vec<Wide> = chosen.iter().map(|&i| Wide::new(value(i))).collect();
        for k in 0..degree {
            for j in k + 1..=degree {
                let apart = Wide::exact_sum(nodes[j], -nodes[k]) / Wide::new(scale);
                coefficients[j] = (coefficients[j] - coefficients[k]) / apart;
            }
        }
        Self {
            nodes,
            scale,
            coefficients,
        }
    }

    /// The handiest formula for this curve.
    pub fn formula(&self, name: &str, deviation: f64, range: (f64, f64)) -> Formula {
        let domain = Domain {
            names: &[name],
            ranges: &[range],
            deviation,
        };
        let factors = vec![0; self.nodes.len()];
        let terms: Vec<&[usize]> = (0..factors.len()).map(|power| &factors[..power]).collect();
        Formula::new(
            &domain,
            &terms,
            |frames| self.in_powers(frames[0]),
            || Some(self.clone()),
        )
    }

    fn in_powers(&self, frame: Frame) -> Vec<f64> {
        let slope = Wide::new(frame.scale) / Wide::new(self.scale);
        let mut sum = vec![Wide::ZERO; self.nodes.len()];
        for (&node, &coefficient) in self.nodes.iter().zip(&self.coefficients).rev() {
            let shift = Wide::exact_sum(frame.centre, -node) / Wide::new(self.scale);
            for k in (1..sum.len()).rev() {
                sum[k] = sum[k] * shift + sum[k - 1] * slope;
            }
            sum[0] = sum[0] * shift + coefficient;
        }
        sum.iter().map(|coefficient| coefficient.high).collect()
    }

    pub(super) fn write(&self, name: &str, tolerance: f64) -> Vec<String> {
        let samples = [grid(extent(&self.nodes), 500), self.nodes.clone()].concat();
        let (mut products, mut parts) = (vec![1.0_f64; samples.len()], Vec::new());
        for (node, coefficient) in self.nodes.iter().zip(&self.coefficients) {
            parts.push((coefficient.high, extent(&products).1));
            for (product, x) in products.iter_mut().zip(&samples) {
                *product *= (x - node).abs() / self.scale;
            }
        }
        let short = shortened(&parts, tolerance);
        let line = |(&centre, &c): (&f64, &f64)| {
            let factor = Frame {
                centre,
                scale: self.scale,
            }
            .write(name);
            format!("+ {factor} * ({}", in_full(c))
        };
        let mut lines = vec![in_full(short[0])];
        lines.extend(self.nodes.iter().zip(&short[1..]).map(line));
        lines[short.len() - 1] += &")".repeat(short.len() - 1);
        lines
    }
}
