//! Everything that the page shows, worked out from its points and settings.

use anyhow::{Result, ensure};
use cli::lab::MAX_DEGREE;
use polyreg::{column, evaluate, values};
use serde::{Deserialize, Serialize};

use super::points::{self, Preset};
use fit::{
    solvers::{
        Folds, Penalty, Sweep,
        descent::{self, Progress},
        distinct, extent, grid, normal,
        orthogonal::Orthogonal,
    },
    wording::{count, roughly},
};

/// Many, so that a handful of points can still try a high degree.
const FOLDS: Folds = Folds { count: 10 };
const CURVE_SAMPLES: usize = 600;

#[derive(Deserialize)]
pub struct Request {
    pub points: Vec<[f64; 2]>,
    pub degree: usize,
    pub solver: Solver,
    /// The range of x on the screen.
    pub view: (f64, f64),
    pub preset: Option<Preset>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Solver {
    Exact,
    Penalised(Penalty),
    Normal,
    Descent(descent::Settings),
}

/// A number that is not finite is sent as `null`.
#[derive(Default, Serialize)]
pub struct Reply {
    /// Where the curves are sampled.
    pub x: Vec<f64>,
    pub curve: Vec<f64>,
    /// The exact fit, for a solver that is trying to reach it.
    pub exact_curve: Vec<f64>,
    pub true_curve: Vec<f64>,
    /// The degree drawn is one less than their number.
    pub coefficients: Vec<f64>,
    pub residuals: Vec<f64>,
    pub sse: f64,
    pub mse: f64,
    pub exact_mse: f64,
    pub train_errors: Vec<f64>,
    pub held_out_errors: Vec<f64>,
    pub descent: Option<Progress>,
    pub warnings: Vec<String>,
    pub remarks: Vec<String>,
}

pub fn refit(request: Request) -> Result<Reply> {
    points::check(&request.points)?;
    ensure!(
        request.degree <= MAX_DEGREE,
        "the highest degree is {MAX_DEGREE}"
    );
    let (x, y): (Vec<f64>, Vec<f64>) = request.points.iter().map(|&[x, y]| (x, y)).unzip();
    let mut reply = Reply {
        x: grid(request.view, CURVE_SAMPLES),
        ..Reply::default()
    };
    // A steep curve would otherwise seem to miss a point that it passes through.
    if x.len() <= 4 * MAX_DEGREE {
        reply.x.extend(&x);
        reply.x.sort_by(f64::total_cmp);
    }
    if let Some(recipe) = request.preset.and_then(Preset::recipe) {
        reply.true_curve = evaluated(recipe.coefficients, &reply.x)?;
    }
    if !x.is_empty() {
        reply.fit(&x, &y, &request)?;
    }
    Ok(reply)
}

impl Reply {
    fn fit(&mut self, x: &[f64], y: &[f64], request: &Request) -> Result<()> {
        let exact = Orthogonal::new(x, y, MAX_DEGREE);
        let (asked, degree) = (request.degree, request.degree.min(exact.top_degree()));
        let exact_fits = exact.fitted();
        let exact_curve = self.through(
            exact.predict(&self.x).swap_remove(degree),
            x,
            &exact_fits[degree],
        );
        self.exact_mse = squared_error(&exact_fits[degree], y) / y.len() as f64;
        if degree < asked {
            self.warnings
                .push(too_few_x(x, asked, degree, request.solver));
        }
        if matches!(request.solver, Solver::Exact | Solver::Descent(_)) {
            self.train_errors = mean_errors(&exact_fits, y);
            self.held_out_errors = held_out(x, y, |x, y, at| {
                Ok(Orthogonal::new(x, y, MAX_DEGREE).predict(at))
            })?;
        }

        let fitted = match request.solver {
            Solver::Exact => {
                self.curve = exact_curve;
                self.coefficients = exact.coefficients(degree);
                exact_fits[degree].clone()
            }
            Solver::Penalised(penalty) => self.penalised(x, y, asked, penalty)?,
            Solver::Normal => {
                self.exact_curve = exact_curve;
                self.normal(x, y, degree, &exact_fits[degree])?
            }
            Solver::Descent(settings) => {
                self.exact_curve = exact_curve;
                self.descend(x, y, asked, settings)?
            }
        };
        self.residuals = y.iter().zip(&fitted).map(|(y, fit)| y - fit).collect();
        self.sse = squared_error(&fitted, y);
        self.mse = self.sse / y.len() as f64;
        Ok(())
    }

    /// Puts the fitted values on the curve: they stay exact where working it out afresh does not.
    fn through(&self, mut curve: Vec<f64>, x: &[f64], fitted: &[f64]) -> Vec<f64> {
        for (x, &value) in x.iter().zip(fitted) {
            let start = self.x.partition_point(|sample| sample < x);
            curve[start..self.x.partition_point(|sample| sample <= x)].fill(value);
        }
        curve
    }

    fn penalised(
        &mut self,
        x: &[f64],
        y: &[f64],
        degree: usize,
        penalty: Penalty,
    ) -> Result<Vec<f64>> {
        ensure!(penalty.lambda > 0.0, "λ must be more than zero");
        let sweep = Sweep::new(&[x.to_vec()], y, MAX_DEGREE, Some(penalty), FOLDS)?;
        let predict = |x: &[f64]| x.iter().map(|&x| sweep.predict(degree, &[x])).collect();
        self.curve = predict(&self.x);
        self.coefficients = sweep.coefficients(degree);
        self.train_errors.clone_from(&sweep.train_mse);
        self.held_out_errors = sweep.held_out.iter().map(|error| error.mse).collect();
        if penalty.l1_share > 0.0 {
            let zeros = self.coefficients[1..].iter().filter(|&&c| c == 0.0).count();
            self.remarks.push(format!(
                "Exactly zero: {zeros} of {}.",
                count(degree, "weight")
            ));
        }
        Ok(predict(x))
    }

    fn normal(&mut self, x: &[f64], y: &[f64], degree: usize, exact: &[f64]) -> Result<Vec<f64>> {
        let fits = |x: &[f64], y: &[f64]| normal::fits(x, y, distinct(x, MAX_DEGREE + 1) - 1);
        let predict = |x: &[f64], y: &[f64], at: &[f64]| -> Result<Vec<_>> {
            fits(x, y)?.iter().map(|fit| evaluated(fit, at)).collect()
        };
        self.train_errors = mean_errors(&predict(x, y, x)?, y);
        self.held_out_errors = held_out(x, y, predict)?;
        self.coefficients = fits(x, y)?.swap_remove(degree);
        self.curve = evaluated(&self.coefficients, &self.x)?;

        let fitted = evaluated(&self.coefficients, x)?;
        let gap = (squared_error(&fitted, exact) / y.len() as f64).sqrt();
        let (low, high) = extent(y);
        if !gap.is_finite() {
            self.warnings.push(
                "The normal equations have broken down: in f64 they have no solution.".into(),
            );
        } else if gap > 1e-4 * (high - low) + 1e-9 * high.abs() {
            self.warnings.push(format!(
                "The normal equations have broken down: rounding leaves them about {} from the \
                 exact fit.",
                roughly(gap)
            ));
        }
        Ok(fitted)
    }

    fn descend(
        &mut self,
        x: &[f64],
        y: &[f64],
        degree: usize,
        settings: descent::Settings,
    ) -> Result<Vec<f64>> {
        let outcome = descent::run(x, y, degree, settings)?;
        self.curve = outcome.predict(&self.x)?;
        self.coefficients = outcome.coefficients();
        let fitted = outcome.predict(x)?;
        let progress = self.descent.insert(outcome.progress);
        if progress.diverged {
            let how = match progress.losses.last() {
                Some((epoch, loss)) if !loss.is_finite() => format!("overflowed at epoch {epoch}"),
                _ => "is growing".into(),
            };
            self.warnings.push(format!(
                "Diverged: the loss {how}. This is no overfit: the rate is too large."
            ));
        } else if progress.epochs == progress.most_epochs {
            let epochs = count(progress.epochs, "epoch");
            self.remarks
                .push(format!("The lab stops at {epochs} for this fit."));
        }
        Ok(fitted)
    }
}

fn too_few_x(x: &[f64], asked: usize, highest: usize, solver: Solver) -> String {
    let found = distinct(x, asked + 1);
    let cause = match found > asked {
        true => format!("Some x are too close together for degree {asked}."),
        false => format!(
            "Degree {asked} needs {} distinct x, but these points have {found}.",
            asked + 1
        ),
    };
    match solver {
        Solver::Exact | Solver::Normal => format!("{cause} Drew degree {highest} instead."),
        Solver::Penalised(_) => {
            format!("{cause} Many curves fit equally well: drew the one that the penalty prefers.")
        }
        Solver::Descent(_) => format!(
            "{cause} Many curves fit equally well: drew the way to the one with the smallest weights."
        ),
    }
}

fn evaluated(coefficients: &[f64], x: &[f64]) -> Result<Vec<f64>> {
    values(&evaluate(coefficients, &column(x)?)?)
}

fn squared_error(fitted: &[f64], y: &[f64]) -> f64 {
    fitted.iter().zip(y).map(|(fit, y)| (y - fit).powi(2)).sum()
}

fn mean_errors(by_degree: &[Vec<f64>], y: &[f64]) -> Vec<f64> {
    by_degree
        .iter()
        .map(|fitted| squared_error(fitted, y) / y.len() as f64)
        .collect()
}

/// The cross-validated error by degree. `predict(x, y, at)` fits every degree that it can.
fn held_out(
    x: &[f64],
    y: &[f64],
    predict: impl Fn(&[f64], &[f64], &[f64]) -> Result<Vec<Vec<f64>>>,
) -> Result<Vec<f64>> {
    let mut errors = vec![0.0; MAX_DEGREE + 1];
    for fold in 0..FOLDS.count {
        let held = FOLDS.held_out(fold, x.len());
        let kept: Vec<usize> = (0..x.len())
            .filter(|i| held.binary_search(i).is_err())
            .collect();
        let pick =
            |values: &[f64], rows: &[usize]| rows.iter().map(|&i| values[i]).collect::<Vec<_>>();
        if kept.is_empty() {
            return Ok(Vec::new());
        } else if !held.is_empty() {
            let by_degree = predict(&pick(x, &kept), &pick(y, &kept), &pick(x, &held))?;
            errors.truncate(by_degree.len());
            for (error, predicted) in errors.iter_mut().zip(&by_degree) {
                *error += squared_error(predicted, &pick(y, &held)) / x.len() as f64;
            }
        }
    }
    Ok(errors)
}
