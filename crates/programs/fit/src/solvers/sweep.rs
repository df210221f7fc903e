//! The fit of every degree, with its cross-validation.

use anyhow::{Context, Result};
use plumbing::{cores, parallel_map};

use super::{
    Basis, Equations, Factored, Folds, Frame, Penalty,
    moments::Moments,
    penalised,
    wide::{Wide, dot},
};

/// The error on rows that a fit has not seen.
#[derive(Clone, Debug)]
pub struct HeldOut {
    pub mse: f64,
    pub by_fold: Vec<f64>,
}

/// The fit of every degree up to some limit, each with its training and held-out error.
pub struct Sweep {
    pub basis: Basis,
    pub weights: Vec<Vec<Wide>>,
    /// Only the exact fit has this.
    pub factored: Option<Factored>,
    pub rows: usize,
    /// By degree. It ends early at a degree that adds no term that the rows determine.
    pub train_mse: Vec<f64>,
    /// By degree. It ends where the rows outside some fold would end it.
    pub held_out: Vec<HeldOut>,
}

impl Sweep {
    /// `inputs` holds at least one column, each as long as `y`, which is not empty.
    pub fn exact(inputs: &[Vec<f64>], y: &[f64], top_degree: usize) -> Result<Self> {
        let factor = |basis: &Basis, it: &Equations| Factored::new(&it.gram, &basis.raised);
        let solve = |basis: &Basis, it: &Equations| Ok(factor(basis, it).fits(basis, it));
        let basis = Basis::new(inputs, y, top_degree, None);
        let (mut sweep, whole) = Self::solved_by(basis, inputs, y, solve)?;
        sweep.factored = Some(factor(&sweep.basis, &whole));
        Ok(sweep)
    }

    pub fn penalised(inputs: &[Vec<f64>], y: &[f64], top: usize, penalty: Penalty) -> Result<Self> {
        let centres = Vec::from_iter(inputs.iter().map(|values| penalised::centre(values)));
        let basis = Basis::new(inputs, y, top, Some(&centres));
        let solved = Self::solved_by(basis, inputs, y, |b, it| penalised::fits(b, it, penalty));
        Ok(solved
            .context("the penalty is too weak to tell the terms apart")?
            .0)
    }

    /// `solve` gives the weights for each degree. The equations of all the rows are returned too.
    pub fn solved_by(
        basis: Basis,
        inputs: &[Vec<f64>],
        y: &[f64],
        solve: impl Fn(&Basis, &Equations) -> Result<Vec<Vec<Wide>>> + Sync,
    ) -> Result<(Self, Equations)> {
        let mut parts = Moments::by_fold(&basis, inputs, y, Folds::of(y.len()));
        parts.retain(|part| part.rows() > 0.0);
        // Added up afresh, since taking a fold with an outlier from the total would lose digits.
        let of_folds = |is_in: &dyn Fn(usize) -> bool| {
            let folds = (0..parts.len()).filter(|&fold| is_in(fold));
            Moments::together(&basis, folds.map(|fold| &parts[fold])).equations(&basis)
        };
        let errors = |fits: &[Vec<Wide>], on: &Equations| -> Vec<f64> {
            let errors = fits.iter().map(|fit| on.squared_error(fit) / on.rows());
            errors
                .map(|mse| mse * basis.y.scale * basis.y.scale)
                .collect()
        };

        let whole = of_folds(&|_| true);
        let weights = solve(&basis, &whole)?;
        let by_fold = parallel_map(&Vec::from_iter(0..parts.len()), cores(), |&held| {
            let fits = match parts.len() {
                1 => Vec::new(),
                _ => solve(&basis, &of_folds(&|fold| fold != held))?,
            };
            Ok(errors(&fits, &of_folds(&|fold| fold == held)))
        });
        let by_fold = by_fold.into_iter().collect::<Result<Vec<_>>>()?;
        let held_out = (0..weights.len()).map_while(|degree| {
            let errors = by_fold.iter().map(|errors| errors.get(degree).copied());
            let by_fold: Vec<f64> = errors.collect::<Option<_>>()?;
            let shares = by_fold.iter().zip(&parts).map(|(e, part)| e * part.rows());
            let mse = shares.sum::<f64>() / whole.rows();
            Some(HeldOut { mse, by_fold })
        });
        let sweep = Self {
            train_mse: errors(&weights, &whole),
            held_out: held_out.collect(),
            factored: None,
            rows: y.len(),
            basis,
            weights,
        };
        Ok((sweep, whole))
    }

    pub fn is_exact(&self) -> bool {
        self.factored.is_some()
    }

    /// Whether this degree leaves more error than the rounding of y explains.
    pub fn leaves_noise(&self, degree: usize) -> bool {
        let size = self.basis.y.centre.abs().max(self.basis.y.scale);
        self.train_mse[degree].sqrt() > 1e-14 * size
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

    /// The coefficients of the basis's own terms, each factor divided by its frame's scale.
    pub fn on_nodes(&self, degree: usize, frames: &[Frame]) -> Vec<f64> {
        let (basis, weights) = (&self.basis, self.weights[degree].iter().enumerate());
        let rescale = |(k, w): (usize, &Wide)| basis.rescaled(w.high * basis.y.scale, k, frames);
        let mut coefficients: Vec<f64> = weights.map(rescale).collect();
        coefficients[0] += basis.y.centre;
        coefficients
    }

    fn keeps(&self, term: usize) -> bool {
        self.factored.as_ref().is_none_or(|it| it.keeps(term))
    }

    /// The places in the basis of the [`terms`](Self::terms).
    pub fn kept(&self, degree: usize) -> impl Iterator<Item = usize> {
        (0..self.basis.terms(degree)).filter(|&j| self.keeps(j))
    }
}
