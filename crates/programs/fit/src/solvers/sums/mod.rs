//! Polynomial fits of many rows and inputs, to nearly every digit of an `f64`.
//!
//! One pass over the rows sums their powers, fold by fold, in 32-digit arithmetic. Every fit, of
//! any degree and on any of the folds, and every error follows from those sums alone.

mod basis;
mod exact;
mod moments;
mod penalised;

use anyhow::{Context, Result};
use plumbing::{cores, parallel_map};

pub use basis::term_count;
pub use penalised::Penalty;

use super::{
    Folds,
    statistics::Noise,
    wide::{Wide, dot},
};
use crate::formula::Frame;
use basis::Basis;
use exact::Factored;
use moments::Moments;

/// The error on rows that a fit has not seen.
#[derive(Clone, Debug)]
pub struct HeldOut {
    pub mse: f64,
    pub by_fold: Vec<f64>,
}

/// The fit of every degree up to some limit, each with its training and held-out error.
pub struct Sweep {
    basis: Basis,
    weights: Vec<Vec<Wide>>,
    /// There is none with a penalty.
    factored: Option<Factored>,
    pub rows: usize,
    /// By degree. It ends early at a degree that adds no term that the rows determine.
    pub train_mse: Vec<f64>,
    /// By degree. It ends where the rows outside some fold would end it.
    pub held_out: Vec<HeldOut>,
}

impl Sweep {
    /// `inputs` holds at least one column, each as long as `y`, which is not empty.
    pub fn new(
        inputs: &[Vec<f64>],
        y: &[f64],
        top_degree: usize,
        penalty: Option<Penalty>,
        folds: Folds,
    ) -> Result<Self> {
        let basis = Basis::new(inputs, y, top_degree, penalty.is_none());
        let mut parts = Moments::by_fold(&basis, inputs, y, folds);
        parts.retain(|part| part.rows() > 0.0);
        // Added up afresh, since taking a fold with an outlier from the total would lose digits.
        let without = |fold: Option<usize>| {
            let kept = (0..parts.len()).filter(|&other| Some(other) != fold);
            Moments::together(&basis, kept.map(|other| &parts[other]))
        };
        let fits = |moments: &Moments| match penalty {
            Some(penalty) if moments.rows() > 0.0 => (0..=top_degree)
                .map(|degree| penalised::fit(&basis, moments, degree, penalty))
                .collect::<Result<_>>()
                .context("the penalty is too weak to tell the terms apart"),
            _ => Ok(Factored::new(&basis, moments).fits(&basis, moments)),
        };
        let errors = |fits: &[Vec<Wide>], on: &Moments| -> Vec<f64> {
            let error = |weights: &Vec<Wide>| on.squared_error(&basis, weights) / on.rows();
            fits.iter().map(error).collect()
        };

        let whole = without(None);
        let weights = fits(&whole)?;
        let each_fold: Vec<usize> = (0..parts.len()).collect();
        let by_fold = parallel_map(&each_fold, cores(), |&fold| {
            Ok(errors(&fits(&without(Some(fold)))?, &parts[fold]))
        });
        let by_fold = by_fold.into_iter().collect::<Result<Vec<_>>>()?;
        let held_out = (0..weights.len()).map_while(|degree| {
            let errors = by_fold.iter().map(|errors| errors.get(degree).copied());
            let by_fold: Vec<f64> = errors.collect::<Option<_>>()?;
            let shares = by_fold.iter().zip(&parts).map(|(e, part)| e * part.rows());
            let mse = shares.sum::<f64>() / whole.rows();
            Some(HeldOut { mse, by_fold })
        });
        Ok(Self {
            train_mse: errors(&weights, &whole),
            held_out: held_out.collect(),
            factored: penalty.is_none().then(|| Factored::new(&basis, &whole)),
            rows: y.len(),
            basis,
            weights,
        })
    }

    pub fn is_penalised(&self) -> bool {
        self.factored.is_none()
    }

    pub fn predict(&self, degree: usize, row: &[f64]) -> f64 {
        let weights = &self.weights[degree];
        let sum = dot(weights, &self.basis.at(row, weights.len()));
        (sum.scaled(self.basis.y.scale) + Wide::new(self.basis.y.centre)).high
    }

    /// The inputs that each term multiplies: `[0, 0, 1]` is a²b. The constant is first.
    pub fn terms(&self, degree: usize) -> Vec<&[usize]> {
        self.kept(degree)
            .map(|j| &self.basis.factors[j][..])
            .collect()
    }

    /// The terms that the rows cannot tell from combinations of the others.
    pub fn terms_left_out(&self, degree: usize) -> Vec<&[usize]> {
        let left_out = (0..self.basis.terms(degree)).filter(|&j| !self.keeps(j));
        left_out.map(|j| &self.basis.factors[j][..]).collect()
    }

    /// One for each of [`terms`](Self::terms), with each input in its frame.
    pub fn coefficients(&self, degree: usize, frames: &[Frame]) -> Vec<f64> {
        let (basis, weights) = (&self.basis, &self.weights[degree]);
        let shares = basis.multiplied_out(frames, weights.len());
        let coefficient = |k: usize| {
            let offset = Wide::new(if k == 0 { basis.y.centre } else { 0.0 });
            match (dot(weights, &shares[k]).scaled(basis.y.scale) + offset).high {
                value if basis.is_trace(value, k, frames) => 0.0,
                value => basis.rescaled(value, k, frames),
            }
        };
        self.kept(degree).map(coefficient).collect()
    }

    /// There is none with a penalty, or with no more rows than terms.
    pub fn uncertainty(&self, degree: usize) -> Option<Uncertainty<'_>> {
        let spare_rows = self
            .rows
            .checked_sub(self.kept(degree).count())
            .filter(|&n| n > 0)?;
        Some(Uncertainty {
            sweep: self,
            factored: self.factored.as_ref()?,
            degree,
            noise: Noise::estimate(self.train_mse[degree] * self.rows as f64, spare_rows),
        })
    }

    fn keeps(&self, term: usize) -> bool {
        let keeps = |factored: &Factored| factored.kept.binary_search(&term).is_ok();
        self.factored.as_ref().is_none_or(keeps)
    }

    fn kept(&self, degree: usize) -> impl Iterator<Item = usize> {
        (0..self.basis.terms(degree)).filter(|&j| self.keeps(j))
    }
}

/// How sure one fit is, if its noise is independent, normal and of one size.
pub struct Uncertainty<'a> {
    sweep: &'a Sweep,
    factored: &'a Factored,
    degree: usize,
    pub noise: Noise,
}

impl Uncertainty<'_> {
    /// One for each of [`Sweep::coefficients`].
    pub fn standard_errors(&self, frames: &[Frame]) -> Vec<f64> {
        let basis = &self.sweep.basis;
        let shares = basis.multiplied_out(frames, basis.terms(self.degree));
        let error = |k: usize| self.noise.deviation * self.factored.spread(&shares[k]);
        let kept = self.sweep.kept(self.degree);
        kept.map(|k| basis.rescaled(error(k), k, frames)).collect()
    }

    /// Half the width of the 95% interval for the curve at this row.
    pub fn of_curve(&self, row: &[f64]) -> f64 {
        let basis = &self.sweep.basis;
        self.noise.margin
            * self
                .factored
                .spread(&basis.at(row, basis.terms(self.degree)))
    }

    /// The same for a new observation there.
    pub fn of_prediction(&self, row: &[f64]) -> f64 {
        self.of_curve(row).hypot(self.noise.margin)
    }
}
