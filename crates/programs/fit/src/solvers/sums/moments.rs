//! The sums over rows that least squares needs, and nothing else of the data.

use std::{array, ops::Range};

use plumbing::{cores, parallel_map};

use super::basis::{Axis, Basis};
use crate::solvers::{Folds, wide::Wide};

/// Rows worked on side by side, which the compiler turns into vector instructions.
const LANES: usize = 8;
/// An error this small, beside Σ y², is left over from the last of the 32 digits.
const ROUNDING: f64 = 1e-30;
/// Fixed, so that the sums do not depend on the number of cores.
const RUNS_PER_JOB: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Lanes {
    high: [f64; LANES],
    low: [f64; LANES],
}

impl Lanes {
    const ZERO: Self = Self {
        high: [0.0; LANES],
        low: [0.0; LANES],
    };

    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> Wide) -> Self {
        let mut lanes = Self::ZERO;
        for i in 0..LANES {
            let Wide { high, low } = value(i);
            (lanes.high[i], lanes.low[i]) = (high, low);
        }
        lanes
    }

    #[inline(always)]
    fn at(&self, i: usize) -> Wide {
        let (high, low) = (self.high[i], self.low[i]);
        Wide { high, low }
    }

    fn total(&self) -> Wide {
        (0..LANES).map(|i| self.at(i)).sum()
    }
}

#[derive(Clone)]
pub struct Moments {
    /// Σ term, for every term up to twice the degree.
    terms: Vec<Wide>,
    /// Σ y · term, for every term up to the degree.
    pub with_y: Vec<Wide>,
    y_squared: Wide,
}

impl Moments {
    /// The sums over each fold's rows.
    pub fn by_fold(basis: &Basis, inputs: &[Vec<f64>], y: &[f64], folds: Folds) -> Vec<Self> {
        let runs = y.len().div_ceil(folds.count);
        let starts = (0..runs).step_by(RUNS_PER_JOB);
        let jobs: Vec<(usize, Range<usize>)> = (0..folds.count)
            .flat_map(|fold| starts.clone().map(move |start| (fold, start)))
            .map(|(fold, start)| (fold, start..runs.min(start + RUNS_PER_JOB)))
            .collect();
        let parts = parallel_map(&jobs, cores(), |(fold, runs)| {
            let rows = runs.clone().map(|run| folds.row(*fold, run));
            let rows: Vec<usize> = rows.filter(|&row| row < y.len()).collect();
            Self::of(basis, inputs, y, &rows)
        });
        let of_fold = |parts: &[Self]| Self::together(basis, parts.iter());
        parts.chunks(starts.len()).map(of_fold).collect()
    }

    fn of(basis: &Basis, inputs: &[Vec<f64>], y: &[f64], rows: &[usize]) -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            #[target_feature(enable = "avx2,fma")]
            fn fused(basis: &Basis, inputs: &[Vec<f64>], y: &[f64], rows: &[usize]) -> Moments {
                Moments::summed::<true>(basis, inputs, y, rows)
            }
            // SAFETY: the processor has just been found to have both.
            return unsafe { fused(basis, inputs, y, rows) };
        }
        Self::summed::<{ cfg!(target_arch = "aarch64") }>(basis, inputs, y, rows)
    }

    #[inline(always)]
    fn summed<const FUSED: bool>(
        basis: &Basis,
        inputs: &[Vec<f64>],
        y: &[f64],
        rows: &[usize],
    ) -> Self {
        let zeros = |count| vec![Lanes::ZERO; count];
        let (mut terms, mut sums) = (zeros(basis.factors.len()), zeros(basis.factors.len()));
        let (mut mapped, mut with_y) = (zeros(inputs.len()), zeros(basis.products.len()));
        let mut y_squared = Lanes::ZERO;
        for group in rows.chunks(LANES) {
            let rows: [usize; LANES] = array::from_fn(|i| group[i.min(group.len() - 1)]);
            let gather = |axis: Axis, values: &[f64]| Lanes::from_fn(|i| axis.map(values[rows[i]]));
            for ((lanes, &axis), values) in mapped.iter_mut().zip(&basis.inputs).zip(inputs) {
                *lanes = gather(axis, values);
            }
            // Spare lanes start from 0 in place of 1, and so add nothing.
            terms[0] = Lanes::from_fn(|i| Wide::new(f64::from(i < group.len())));
            let y = gather(basis.y, y);
            let square = |i| y.at(i).times::<FUSED>(y.at(i)).scaled(terms[0].high[i]);
            y_squared = Lanes::from_fn(|i| y_squared.at(i) + square(i));
            for (j, &(parent, input)) in basis.steps.iter().enumerate() {
                let (parent, input) = (terms[parent], &mapped[input]);
                terms[j + 1] = Lanes::from_fn(|i| parent.at(i).times::<FUSED>(input.at(i)));
            }
            for (sum, term) in sums.iter_mut().zip(&terms) {
                *sum = Lanes::from_fn(|i| sum.at(i) + term.at(i));
            }
            for (sum, term) in with_y.iter_mut().zip(&terms) {
                *sum = Lanes::from_fn(|i| sum.at(i) + term.at(i).times::<FUSED>(y.at(i)));
            }
        }
        Self {
            terms: sums.iter().map(Lanes::total).collect(),
            with_y: with_y.iter().map(Lanes::total).collect(),
            y_squared: y_squared.total(),
        }
    }

    /// The sums over all the rows of these parts.
    pub fn together<'a>(basis: &Basis, parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let total = |entry: &dyn Fn(&Self) -> Wide| parts.clone().map(entry).sum();
        let terms = (0..basis.factors.len()).map(|j| total(&|part| part.terms[j]));
        let with_y = (0..basis.products.len()).map(|j| total(&|part| part.with_y[j]));
        Self {
            terms: terms.collect(),
            with_y: with_y.collect(),
            y_squared: total(&|part| part.y_squared),
        }
    }

    pub fn rows(&self) -> f64 {
        self.terms[0].high
    }

    /// Σ term j · term k.
    pub fn overlap(&self, basis: &Basis, j: usize, k: usize) -> Wide {
        self.terms[basis.products[j][k]]
    }

    /// The sum of the squared errors of the polynomial with these weights, in the data's units.
    pub fn squared_error(&self, basis: &Basis, weights: &[Wide]) -> f64 {
        let share = |(j, &weight): (usize, &Wide)| {
            let before: Wide = (0..j).map(|k| self.overlap(basis, j, k) * weights[k]).sum();
            weight * ((before - self.with_y[j]).scaled(2.0) + self.overlap(basis, j, j) * weight)
        };
        let error = self.y_squared + weights.iter().enumerate().map(share).sum();
        if error.high <= ROUNDING * self.y_squared.high {
            return 0.0;
        }
        error.high * basis.y.scale * basis.y.scale
    }
}
