//! The F test between two degrees, for noise that may drift along x and change in size.
//!
//! Each row is weighted by the size of the noise there, and the test is made by generalised least
//! squares under each of several autoregressive models. Residuals cannot say exactly which model
//! holds, least of all in a short file. So the p-values are averaged, each with the posterior
//! probability of its model.

use super::{
    residuals::{self, MOST_GROUPS, Residual, groups},
    spread::Spread,
    statistics::chance_of_leaving,
};
use crate::solvers::{
    Basis, Equations, Factored, Sweep, distinct,
    wide::{Wide, dot},
};

/// The models' partial autocorrelations at lag 1 and at lag 2, which is negative in a smooth drift.
const LAG_1: [f64; 9] = [0.0, 0.2, 0.4, 0.6, 0.75, 0.85, 0.93, 0.97, 0.99];
const LAG_2: [f64; 3] = [0.0, -0.35, -0.7];
/// Beforehand, independent noise is as likely as all the other models together.
const ODDS_OF_INDEPENDENCE: f64 = (LAG_1.len() * LAG_2.len() - 1) as f64;
/// Rows with the same x are averaged, as long as this many groups remain.
const LEAST_GROUPS: usize = 30;

pub struct Drift {
    groups: usize,
    /// For each model of the noise, the fit of each degree.
    models: Vec<Vec<Fit>>,
}

struct Fit {
    squared_error: f64,
    /// The logarithm of the model's prior probability times its restricted likelihood (REML).
    support: f64,
}

impl Drift {
    /// There is one input. The size of the noise is taken from the residuals of this degree.
    pub fn new(sweep: &Sweep, degree: usize, inputs: &[Vec<f64>], y: &[f64]) -> Self {
        let (basis, residuals) = (&sweep.basis, residuals::sorted(sweep, degree, inputs, y));
        let spread = sweep
            .leaves_noise(degree)
            .then(|| Spread::of(&residuals))
            .flatten();
        let count = distinct(&inputs[0], MOST_GROUPS).max(LEAST_GROUPS);
        // A column for each term and one for y, with an entry for each group.
        let mut columns = vec![Vec::new(); basis.degree + 2];
        for group in groups(&residuals, count) {
            columns.iter_mut().for_each(|it| it.push(Wide::ZERO));
            for Residual {
                index,
                inputs,
                position,
                ..
            } in group
            {
                let variance = spread.as_ref().map_or(1.0, |it| it.variance(*position));
                let weight = Wide::new((variance * group.len() as f64).sqrt().recip());
                let mut row = basis.at(inputs, basis.degree + 1);
                row.push(basis.y.map(y[*index]));
                for (sum, value) in columns.iter_mut().flat_map(|it| it.last_mut()).zip(row) {
                    *sum = *sum + weight * value;
                }
            }
        }
        let lags = LAG_1.iter().flat_map(|&a| LAG_2.map(|b| (a, b)));
        Self {
            groups: columns[0].len(),
            models: lags.map(|lags| fits(basis, &columns, lags)).collect(),
        }
    }

    /// The chance that noise alone makes the `higher` degree this much better than the `lower`.
    pub fn chance(&self, higher: usize, lower: usize) -> f64 {
        let models = self.models.iter().filter(|fits| higher < fits.len());
        let supports = models.clone().map(|fits| fits[higher].support);
        let best = supports.fold(f64::NEG_INFINITY, f64::max);
        let (mut chance, mut total) = (0.0, 0.0);
        for fits in models {
            let share = fits[higher].squared_error / fits[lower].squared_error;
            let weight = (fits[higher].support - best).exp();
            chance += weight * chance_of_leaving(share, higher - lower, self.groups - higher - 1);
            total += weight;
        }
        if total > 0.0 { chance / total } else { 1.0 }
    }
}

fn fits(basis: &Basis, columns: &[Vec<Wide>], (a, b): (f64, f64)) -> Vec<Fit> {
    let mut columns: Vec<_> = columns.iter().map(|it| whitened(it, (a, b))).collect();
    let y = columns.remove(basis.degree + 1);
    let products = |with: &Vec<Wide>| columns.iter().map(|it| dot(it, with)).collect();
    let equations = Equations {
        gram: columns.iter().map(products).collect(),
        with_y: products(&y),
        y_squared: dot(&y, &y),
    };
    let factored = Factored::new(&equations.gram, &basis.raised);
    let odds = if (a, b) == (0.0, 0.0) {
        ODDS_OF_INDEPENDENCE
    } else {
        1.0
    };
    let of_model = (odds * (1.0 - a * a).sqrt() * (1.0 - b * b)).ln();
    let fit = |weights: &Vec<Wide>| {
        let squared_error = equations.squared_error(weights).max(f64::MIN_POSITIVE);
        let of_errors = (y.len() - weights.len()) as f64 * squared_error.ln();
        Fit {
            squared_error,
            support: of_model - (of_errors + factored.log_determinant(weights.len())) / 2.0,
        }
    };
    factored.fits(basis, &equations).iter().map(fit).collect()
}

/// The Prais–Winsten transformation, which makes such noise independent and of one size.
fn whitened(z: &[Wide], (a, b): (f64, f64)) -> Vec<Wide> {
    let times = |i: usize, factor: f64| z[i] * Wide::new(factor);
    let (first, second) = ((1.0 - a * a).sqrt(), (1.0 - b * b).sqrt());
    let entry = |i| match i {
        0 => times(0, first * second),
        1 => times(1, second) - times(0, a * second),
        _ => z[i] - times(i - 1, a * (1.0 - b)) - times(i - 2, b),
    };
    (0..z.len()).map(entry).collect()
}
