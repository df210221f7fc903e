//! Everything that the page shows, worked out from its points and settings.

use anyhow::{Result, ensure};
use cli::lab::MAX_DEGREE;
use polyreg::{column, evaluate, values};
use serde::{Deserialize, Serialize};

use super::{
    descent::{self, Progress},
    normal,
    points::{self, Preset},
};
use fit::{
    formula::{Domain, Formula},
    noise::Uncertainty,
    solvers::{Penalty, Sweep, distinct, extent, grid, wide::Wide},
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
        reply.true_curve = values(&evaluate(recipe.coefficients, &column(&reply.x)?)?)?;
    }
    if !x.is_empty() {
        reply.fit(&x, &y, &request)?;
    }
    Ok(reply)
}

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
        let inputs = [x.to_vec()];
        let exact = Sweep::exact(&inputs, y, MAX_DEGREE)?;
        let (asked, highest) = (request.degree, exact.train_mse.len() - 1);
        let degree = asked.min(highest);
        self.exact_mse = exact.train_mse[degree];
        if degree < asked {
            self.warnings.push(too_few_x(x, asked, degree, solver));
        }
        if matches!(solver, Solver::Normal | Solver::Descent(_)) {
            self.exact_curve = curve(&exact, degree, &self.x);
        }

        self.set_errors(&exact);
        let (sweep, drawn) = match solver {
            Solver::Exact => {
                if let Some(sure) = Uncertainty::new(&exact, degree, &inputs, y) {
                    self.band = self.x.iter().map(|&x| sure.margins(&[x])[0]).collect();
                }
                (exact, degree)
            }
            Solver::Penalised(penalty) => (self.penalised(&inputs, y, asked, penalty)?, asked),
            Solver::Normal => (self.normal(&inputs, y, degree, &exact)?, degree),
            Solver::Descent(settings) => return self.descend(x, y, request, settings),
        };
        self.curve = curve(&sweep, drawn, &self.x);
        let fitted = curve(&sweep, drawn, x);
        if is_writable(&fitted) {
            self.formula = formula(request, &sweep, drawn, extent(x), [y, &fitted]);
        }
        self.not_held_out = not_held_out(drawn, self.held_out_errors.len());
        self.set_residuals(y, &fitted, drawn);
        Ok(())
    }

    fn set_errors(&mut self, sweep: &Sweep) {
        self.train_errors.clone_from(&sweep.train_mse);
        self.held_out_errors = sweep.held_out.iter().map(|error| error.mse).collect();
    }

    fn set_residuals(&mut self, y: &[f64], fitted: &[f64], degree: usize) {
        self.degree = Some(degree);
        self.residuals = y.iter().zip(fitted).map(|(y, fit)| y - fit).collect();
        self.sse = squared_error(fitted, y);
        self.mse = self.sse / y.len() as f64;
    }

    fn penalised(
        &mut self,
        x: &[Vec<f64>],
        y: &[f64],
        degree: usize,
        penalty: Penalty,
    ) -> Result<Sweep> {
        ensure!(penalty.lambda > 0.0, "λ cannot be negative");
        let sweep = Sweep::penalised(x, y, MAX_DEGREE, penalty)?;
        self.set_errors(&sweep);
        if penalty.l1_share > 0.0 {
            let weights = &sweep.weights[degree][1..];
            let zeros = weights.iter().filter(|&&it| it == Wide::ZERO).count();
            self.remarks.push(format!(
                "Exactly zero: {zeros} of {}.",
                count(degree, "weight")
            ));
        }
        Ok(sweep)
    }

    fn normal(&mut self, x: &[Vec<f64>], y: &[f64], degree: usize, exact: &Sweep) -> Result<Sweep> {
        let mut sweep = normal::sweep(x, y, exact.train_mse.len() - 1)?;
        sweep.held_out.truncate(exact.held_out.len());
        self.set_errors(&sweep);

        let [fitted, best] = [&sweep, exact].map(|it| curve(it, degree, &x[0]));
        let gap = (squared_error(&fitted, &best) / y.len() as f64).sqrt();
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
        Ok(sweep)
    }

    fn descend(
        &mut self,
        x: &[f64],
        y: &[f64],
        request: &Request,
        settings: descent::Settings,
    ) -> Result<()> {
        let degree = request.degree;
        let (progress, outcome) = descent::run(x, y, degree, settings)?;
        let fitted = outcome.predict(x)?;
        self.curve = outcome.predict(&self.x)?;
        self.set_residuals(y, &fitted, degree);
        self.not_held_out = Some("not worked out for descent".into());
        // The formula is that of the exact fit to samples of this curve.
        let range = widened(extent(x));
        let samples = [grid(range, 8 * MAX_DEGREE)];
        let heights = outcome.predict(&samples[0])?;
        if is_writable(&heights) {
            let copy = Sweep::exact(&samples, &heights, degree)?;
            self.formula = formula(request, &copy, degree, range, [y, &fitted]);
        }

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
        Ok(())
    }
}

fn curve(sweep: &Sweep, degree: usize, x: &[f64]) -> Vec<f64> {
    x.iter().map(|&x| sweep.predict(degree, &[x])).collect()
}

/// The range itself, unless it is too narrow to take distinct samples from.
fn widened((low, high): (f64, f64)) -> (f64, f64) {
    match 1e-12 * low.abs() {
        least if high - low <= least => (low - least.max(1.0), high + least.max(1.0)),
        _ => (low, high),
    }
}

fn is_writable(curve: &[f64]) -> bool {
    curve.iter().all(|value| value.abs() < 1e150)
}

fn formula(
    request: &Request,
    sweep: &Sweep,
    degree: usize,
    range: (f64, f64),
    [y, fitted]: [&[f64]; 2],
) -> Vec<String> {
    let domain = Domain {
        names: &[request.name.as_deref().unwrap_or("x")],
        ranges: &[range],
        // A diverged curve dwarfs y, and one that passes through a single point has no deviation.
        deviation: deviation(y).max(deviation(fitted)).max(1e-10 * y[0].abs()),
    };
    Formula::new(&domain, sweep, degree).lines
}

fn squared_error(fitted: &[f64], y: &[f64]) -> f64 {
    fitted.iter().zip(y).map(|(fit, y)| (y - fit).powi(2)).sum()
}

fn deviation(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (squared_error(values, &vec![mean; values.len()]) / values.len() as f64).sqrt()
}

fn not_held_out(degree: usize, degrees_held_out: usize) -> Option<String> {
    match degrees_held_out {
        0 => Some("too few points to hold one out".into()),
        tried if degree < tried => None,
        tried => Some(format!(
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
