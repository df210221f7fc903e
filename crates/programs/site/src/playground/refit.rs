//! Everything that the page shows, worked out from its points and settings.

use anyhow::{Result, ensure};
use cli::lab::MAX_DEGREE;
use polyreg::{column, evaluate, values};
use serde::{Deserialize, Serialize};

use super::{
    errors::{FOLDS, held_out, mean_errors, squared_error},
    points::{self, Preset},
};
use fit::{
    formula::{Frame, Newton},
    solvers::{
        Penalty, Sweep,
        descent::{self, Progress},
        distinct, extent, grid, normal,
        orthogonal::Orthogonal,
        statistics::Noise,
    },
    wording::{count, roughly},
};

const CURVE_SAMPLES: usize = 600;

#[derive(Deserialize)]
pub struct Request {
    pub points: Vec<[f64; 2]>,
    pub degree: usize,
    pub solver: Solver,
    /// The range of x on the screen.
    pub view: (f64, f64),
    pub preset: Option<Preset>,
    /// What the formula calls x.
    pub name: Option<String>,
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
    /// Half the width of the exact fit's 95% band.
    pub band: Vec<f64>,
    /// The one that is drawn.
    pub degree: Option<usize>,
    /// In pieces. There are none if the curve has overflowed.
    pub formula: Vec<String>,
    pub residuals: Vec<f64>,
    pub sse: f64,
    pub mse: f64,
    pub exact_mse: f64,
    pub train_errors: Vec<f64>,
    pub held_out_errors: Vec<f64>,
    /// Why this fit has no held-out error.
    pub not_held_out: Option<String>,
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

/// A fit, as its values at any x.
type Curve = Box<dyn Fn(&[f64]) -> Result<Vec<f64>>>;

impl Reply {
    fn fit(&mut self, x: &[f64], y: &[f64], request: &Request) -> Result<()> {
        let solver = match request.solver {
            Solver::Penalised(Penalty { lambda: 0.0, .. }) => {
                self.remarks
                    .push("At λ = 0 there is no penalty: this is the exact fit.".into());
                Solver::Exact
            }
            solver => solver,
        };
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
            self.warnings.push(too_few_x(x, asked, degree, solver));
        }
        if matches!(solver, Solver::Exact | Solver::Descent(_)) {
            self.train_errors = mean_errors(&exact_fits, y);
            self.held_out_errors = held_out(x, y, |x, y, at| {
                Ok(Orthogonal::new(x, y, MAX_DEGREE).predict(at))
            })?;
        }

        let (drawn, curve) = match solver {
            Solver::Exact => (degree, None),
            Solver::Penalised(penalty) => (asked, Some(self.penalised(x, y, asked, penalty)?)),
            Solver::Normal => (
                degree,
                Some(self.normal(x, y, degree, &exact_fits[degree])?),
            ),
            Solver::Descent(settings) => (asked, Some(self.descend(x, y, asked, settings)?)),
        };
        let fitted = match &curve {
            Some(curve) => {
                self.curve = curve(&self.x)?;
                if !matches!(solver, Solver::Penalised(_)) {
                    self.exact_curve = exact_curve;
                }
                curve(x)?
            }
            None => {
                self.curve = exact_curve;
                self.band = band(&exact, degree, self.exact_mse, y.len(), &self.x);
                exact_fits[degree].clone()
            }
        };
        let name = request.name.as_deref().unwrap_or("x");
        self.formula = formula(name, x, y, &fitted, drawn, curve)?;
        self.degree = Some(drawn);
        self.not_held_out = not_held_out(solver, drawn, self.held_out_errors.len());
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
    ) -> Result<Curve> {
        ensure!(penalty.lambda > 0.0, "λ cannot be negative");
        let sweep = Sweep::new(&[x.to_vec()], y, MAX_DEGREE, Some(penalty), FOLDS)?;
        self.train_errors.clone_from(&sweep.train_mse);
        self.held_out_errors = sweep.held_out.iter().map(|error| error.mse).collect();
        if penalty.l1_share > 0.0 {
            let coefficients = sweep.coefficients(degree, &[Frame::PLAIN]);
            let zeros = coefficients[1..].iter().filter(|&&c| c == 0.0).count();
            self.remarks.push(format!(
                "Exactly zero: {zeros} of {}.",
                count(degree, "weight")
            ));
        }
        Ok(Box::new(move |x| {
            Ok(x.iter().map(|&x| sweep.predict(degree, &[x])).collect())
        }))
    }

    fn normal(&mut self, x: &[f64], y: &[f64], degree: usize, exact: &[f64]) -> Result<Curve> {
        let fits = |x: &[f64], y: &[f64]| normal::fits(x, y, distinct(x, MAX_DEGREE + 1) - 1);
        let predict = |fits: &[Vec<f64>], at: &[f64]| -> Result<Vec<_>> {
            fits.iter().map(|fit| evaluated(fit, at)).collect()
        };
        let mut by_degree = fits(x, y)?;
        self.train_errors = mean_errors(&predict(&by_degree, x)?, y);
        self.held_out_errors = held_out(x, y, |x, y, at| predict(&fits(x, y)?, at))?;
        let coefficients = by_degree.swap_remove(degree);

        let fitted = evaluated(&coefficients, x)?;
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
        Ok(Box::new(move |x| evaluated(&coefficients, x)))
    }

    fn descend(
        &mut self,
        x: &[f64],
        y: &[f64],
        degree: usize,
        settings: descent::Settings,
    ) -> Result<Curve> {
        let (progress, outcome) = descent::run(x, y, degree, settings)?;
        let progress = self.descent.insert(progress);
        if progress.diverged {
            let how = match progress.losses.last() {
                Some((epoch, loss)) if !loss.is_finite() => format!("overflowed at epoch {epoch}"),
                _ => "is growing".into(),
            };
            self.warnings.push(format!(
                "Diverged: the loss {how}. This is no overfit: the rate is too large."
            ));
        } else if settings.rate == 0.0 {
            self.remarks
                .push("At rate 0 the weights never leave zero.".into());
        } else if progress.epochs == progress.most_epochs {
            let epochs = count(progress.epochs, "epoch");
            self.remarks
                .push(format!("The lab stops at {epochs} for this fit."));
        }
        Ok(Box::new(move |x| outcome.predict(x)))
    }
}

fn band(exact: &Orthogonal, degree: usize, mse: f64, points: usize, at: &[f64]) -> Vec<f64> {
    let spare = points - (degree + 1);
    if spare == 0 {
        return Vec::new();
    }
    let margin = Noise::estimate(mse * points as f64, spare).margin;
    exact
        .spread(degree, at)
        .iter()
        .map(|s| s * margin)
        .collect()
}

/// The exact fit, which has no `curve`, is surest at its points. Others are as sure between them.
fn formula(
    name: &str,
    x: &[f64],
    y: &[f64],
    fitted: &[f64],
    degree: usize,
    curve: Option<Curve>,
) -> Result<Vec<String>> {
    let (mut range, mut nodes, mut values) = (extent(x), x.to_vec(), fitted.to_vec());
    if let Some(curve) = curve {
        let least_width = 1e-12 * range.0.abs();
        if range.1 - range.0 <= least_width {
            range = (
                range.0 - least_width.max(1.0),
                range.1 + least_width.max(1.0),
            );
        }
        nodes = grid(range, 8 * MAX_DEGREE);
        values = curve(&nodes)?;
    }
    if !values.iter().all(|value| value.abs() < 1e150) {
        return Ok(Vec::new());
    }
    // A diverged curve dwarfs y, and one that passes through a single point has no deviation.
    let deviation = deviation(y).max(deviation(fitted)).max(1e-10 * y[0].abs());
    let newton = Newton::through(&nodes, |i| values[i], degree);
    Ok(newton.formula(name, deviation, range).lines)
}

fn deviation(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (squared_error(values, &vec![mean; values.len()]) / values.len() as f64).sqrt()
}

fn not_held_out(solver: Solver, degree: usize, degrees_held_out: usize) -> Option<String> {
    match (solver, degrees_held_out) {
        (Solver::Descent(_), _) => Some("not worked out for descent".into()),
        (_, 0) => Some("too few points to hold one out".into()),
        (_, tried) if degree < tried => None,
        (_, tried) => Some(format!(
            "with points held out, too few are left above degree {}",
            tried - 1
        )),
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
