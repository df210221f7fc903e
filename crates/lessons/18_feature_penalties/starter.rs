//! Lesson 18: a penalty for any unit of x. Read `exercises/18_feature_penalties.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l18_feature_penalties::illustrations::{self, DEGREE};
use polyreg::{DATA_A, Recipe, column, elastic_net, matrix, powers, ridge, values};

/// λ Σⱼ meanᵢ |wⱼ φᵢⱼ|^q, where φ is the `(n, p)` matrix `features` with each column centred.
///
/// Column 0 of `features` is all ones, `weights` is `(p, 1)`, and `q` is 1.0 or 2.0.
pub fn penalty(features: &Tensor, weights: &Tensor, lambda: f64, q: f64) -> Result<f64> {
    todo!("step `penalty`: compute the centred contributions, and then their penalty")
}

/// Each column's spread sⱼ = (meanᵢ |φᵢⱼ|^q)^(1/q), with φ and `q` as in `penalty`. There are `p`
/// spreads. The first belongs to the column of ones, and is 0.
pub fn spreads(features: &Tensor, q: f64) -> Result<Vec<f64>> {
    todo!("step `spreads`: centre, raise to q, average over the rows, and take the root")
}

/// The `(p, 1)` weights that minimise MSE + `penalty`, for `features` as they are given.
///
/// Column 0 is all ones, no other column is constant, and `q` is 1.0 or 2.0.
pub fn fit(features: &Tensor, y: &Tensor, lambda: f64, q: f64) -> Result<Tensor> {
    todo!("step `fit`: scale the columns, fit them, and convert the weights back")
}

/// Three lists of errors against `factors`, as lines: `plain` with `Role::named("plain ridge")`,
/// `l1` with `Role::numbered("L", 1)` and `l2` with `Role::numbered("L", 2)`. Both axes are
/// logarithmic, and labelled.
pub fn plot(factors: &[f64], plain: &[f64], l1: &[f64], l2: &[f64]) -> Result<Figure> {
    todo!("step `plot`: draw three lines on logarithmic axes")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/18_feature_penalties/illustrations.rs`.

fn main() -> Result<()> {
    let chosen = slider("factor", 0.01..=100.0, 10.0);
    let lambda = slider("lambda", 0.01..=1e10, 0.1);

    let (few, many) = (Recipe { n: 18, ..DATA_A }.sample(42)?, DATA_A.sample(43)?);
    println!("One curve, in three units:");
    for factor in [0.1, 1.0, 10.0] {
        let features = powers(&(&few.x * factor)?, DEGREE)?;
        let weights = fit(&features, &few.y, lambda, 2.0)?;
        let on_weights = lambda * values(&weights)?[1..].iter().map(|w| w * w).sum::<f64>();
        let on_terms = penalty(&features, &weights, lambda, 2.0)?;
        print!("  x × {factor:4}: penalty on the weights {on_weights:8.2e}, ");
        println!("on the contributions {on_terms:.3}");
    }

    illustrations::errors_in_every_unit(fit, plot, &few, &many, lambda)?;
    illustrations::fits_in_two_units(fit, &few, &many, chosen, lambda)
}
