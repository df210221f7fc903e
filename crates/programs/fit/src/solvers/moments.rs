//! The sums over rows that least squares needs, and nothing else of the data.

use std::{array, ops::Range};

use plumbing::{cores, parallel_map};

use super::{Basis, Equations, Folds, wide::Wide};

/// Rows worked on side by side, which the compiler turns into vector instructions.
const LANES: usize = 32;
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

pub struct Moments {
    /// Σ term, for every term up to twice the degree.
    terms: Vec<Wide>,
    /// Σ y · term, for every term up to the degree.
    with_y: Vec<Wide>,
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
        let (mut with_y, mut y_squared) = (zeros(basis.terms(basis.degree)), Lanes::ZERO);
        let mut gathered = vec![[0.0; LANES]; inputs.len()];
        for group in rows.chunks(LANES) {
            let rows: [usize; LANES] = array::from_fn(|i| group[i.min(group.len() - 1)]);
            for (lanes, values) in gathered.iter_mut().zip(inputs) {
                *lanes = array::from_fn(|i| values[rows[i]]);
            }
            // Spare lanes start from 0 in place of 1, and so add nothing.
            terms[0] = Lanes::from_fn(|i| Wide::new(f64::from(i < group.len())));
            let y = Lanes::from_fn(|i| basis.y.map(y[rows[i]]));
            let square = |i| y.at(i).times::<FUSED>(y.at(i)).scaled(terms[0].high[i]);
            y_squared = Lanes::from_fn(|i| y_squared.at(i) + square(i));
            for (j, &(parent, input, axis)) in basis.steps.iter().enumerate() {
                let (parent, x) = (terms[parent], gathered[input]);
                terms[j + 1] = Lanes::from_fn(|i| parent.at(i).times::<FUSED>(axis.map(x[i])));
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
        let with_y = (0..basis.terms(basis.degree)).map(|j| total(&|part| part.with_y[j]));
        Self {
            terms: terms.collect(),
            with_y: with_y.collect(),
            y_squared: total(&|part| part.y_squared),
        }
    }

    pub fn rows(&self) -> f64 {
        self.terms[0].high
    }

    /// Row 0 of XᵀX is the sums of the terms. Each later row follows from an earlier one, because
    /// p (x − a) · q = p · q (x − b) + (b − a) p · q.
    pub fn equations(self, basis: &Basis) -> Equations {
        let (mut gram, size) = (vec![self.terms], self.with_y.len());
        for (j, &(parent, input, axis)) in (1..size).zip(&basis.steps) {
            let entry = |k: usize| {
                // Below the diagonal, the same formula would cancel large numbers.
                if k < j {
                    return gram[k][j];
                }
                let apart = axis.map(basis.next_axis(k, input).centre);
                gram[parent][basis.raised[k][input]] + apart * gram[parent][k]
            };
            let length = basis.terms(2 * basis.degree - basis.factors[j].len());
            gram.push((0..length).map(entry).collect());
        }
        gram.iter_mut().for_each(|row| row.truncate(size));
        Equations {
            gram,
            with_y: self.with_y,
            y_squared: self.y_squared,
        }
    }
}
