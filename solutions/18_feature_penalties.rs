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
    // Step: compute the centred contributions, and then their penalty
    let centred = features.broadcast_sub(&features.mean_keepdim(0)?)?;
    let contributions = centred.broadcast_mul(&weights.t()?)?;
    let by_term = contributions.abs()?.powf(q)?.mean(0)?;
    Ok(lambda * by_term.sum_all()?.to_scalar::<f64>()?)
}

/// Each column's spread sⱼ = (meanᵢ |φᵢⱼ|^q)^(1/q), with φ and `q` as in `penalty`. There are `p`
/// spreads. The first belongs to the column of ones, and is 0.
pub fn spreads(features: &Tensor, q: f64) -> Result<Vec<f64>> {
    // Step: centre, raise to q, average over the rows, and take the root
    let centred = features.broadcast_sub(&features.mean_keepdim(0)?)?;
    values(&centred.abs()?.powf(q)?.mean(0)?.powf(1.0 / q)?)
}

/// The `(p, 1)` weights that minimise MSE + `penalty`, for `features` as they are given.
///
/// Column 0 is all ones, no other column is constant, and `q` is 1.0 or 2.0.
pub fn fit(features: &Tensor, y: &Tensor, lambda: f64, q: f64) -> Result<Tensor> {
    // Step: scale the columns, fit them, and convert the weights back
    let mut scales = spreads(features, q)?;
    scales[0] = 1.0;
    let scaled = features.broadcast_div(&matrix(&scales, 1, scales.len())?)?;
    let weights = if q == 1.0 {
        elastic_net(&scaled, y, lambda, 1.0)?
    } else {
        ridge(&scaled, y, lambda)?
    };
    Ok((weights / column(&scales)?)?)
}

/// Three lists of errors against `factors`, as lines: `plain` with `Role::named("plain ridge")`,
/// `l1` with `Role::numbered("L", 1)` and `l2` with `Role::numbered("L", 2)`. Both axes are
/// logarithmic, and labelled.
pub fn plot(factors: &[f64], plain: &[f64], l1: &[f64], l2: &[f64]) -> Result<Figure> {
    // Step: draw three lines on logarithmic axes
    Ok(Figure::new("A change of units should not change the fit")
        .x_label("factor by which x is multiplied")
        .y_label("validation error")
        .log_x()
        .log_y()
        .y_range(1.0, 50.0)
        .with(Series::line(Role::named("plain ridge"), factors, plain))
        .with(Series::line(Role::numbered("L", 1), factors, l1).label("L1 on contributions"))
        .with(
            Series::line(Role::numbered("L", 2), factors, l2)
                .label("L2 on contributions")
                .dashed(),
        ))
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
