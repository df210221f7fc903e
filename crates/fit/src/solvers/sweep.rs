//! The fit of every degree up to some limit, each with its training and held-out error.

use anyhow::{Context, Result};
use plumbing::{cores, parallel_map};

use super::{Folds, Penalty, basis::Basis, exact, moments::Moments, penalised, wide::Wide};

/// The error on rows that a fit has not seen.
#[derive(Clone, Copy, Debug)]
pub struct HeldOut {
    pub mse: f64,
    /// Of that mean, judged by how much the folds differ.
    pub standard_error: f64,
}

pub struct Sweep {
    basis: Basis,
    weights: Vec<Vec<Wide>>,
    /// By degree. It ends early at a degree that the rows do not determine.
    pub train_mse: Vec<f64>,
    /// By degree. It ends at a degree that the rows outside some fold do not determine.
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
            _ => Ok(exact::fits(&basis, moments)),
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
            Some(pool(&errors.collect::<Option<Vec<_>>>()?, &parts))
        });
        Ok(Self {
            train_mse: errors(&weights, &whole),
            held_out: held_out.collect(),
            basis,
            weights,
        })
    }

    pub fn predict(&self, degree: usize, row: &[f64]) -> f64 {
        self.basis.predict(&self.weights[degree], row)
    }

    /// In the data's own units, one for each of [`terms`](Self::terms).
    pub fn coefficients(&self, degree: usize) -> Vec<f64> {
        self.basis.coefficients(&self.weights[degree])
    }

    /// The inputs that each term multiplies: `[0, 0, 1]` is a²b. The constant is first.
    pub fn terms(&self, degree: usize) -> &[Vec<usize>] {
        &self.basis.factors[..self.basis.terms(degree)]
    }
}

fn pool(errors: &[f64], parts: &[Moments]) -> HeldOut {
    let rows: f64 = parts.iter().map(Moments::rows).sum();
    let shares = errors.iter().zip(parts).map(|(e, part)| e * part.rows());
    let mse = shares.sum::<f64>() / rows;
    let scatter = errors.iter().fold(0.0, |sum, e| (e - mse).hypot(sum));
    let folds = errors.len() as f64;
    let standard_error = scatter / (folds * (folds - 1.0)).sqrt();
    HeldOut {
        mse,
        standard_error,
    }
}
