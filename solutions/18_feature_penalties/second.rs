//! A second answer to lesson 18, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, elastic_net, matrix, values};

/// λ Σⱼ meanᵢ |wⱼ φᵢⱼ|^q, where φ is the `(n, p)` matrix `features` with each column centred.
///
/// Column 0 of `features` is all ones, `weights` is `(p, 1)`, and `q` is 1.0 or 2.0.
pub fn penalty(features: &Tensor, weights: &Tensor, lambda: f64, q: f64) -> Result<f64> {
    let pairs = spreads(features, q)?.into_iter().zip(values(weights)?);
    Ok(pairs.map(|(s, w)| lambda * (s * w).abs().powf(q)).sum())
}

/// Each column's spread sⱼ = (meanᵢ |φᵢⱼ|^q)^(1/q), with φ and `q` as in `penalty`. There are `p`
/// of them, and the first, that of the ones, is 0.
pub fn spreads(features: &Tensor, q: f64) -> Result<Vec<f64>> {
    let spread = |cells: &Vec<f64>| {
        let n = cells.len() as f64;
        let mean: f64 = cells.iter().map(|x| x / n).sum();
        let size: f64 = cells.iter().map(|x| (x - mean).abs().powf(q) / n).sum();
        size.powf(q.recip())
    };
    Ok(features.t()?.to_vec2::<f64>()?.iter().map(spread).collect())
}

/// The `(p, 1)` weights that minimise MSE + `penalty`, for `features` as they are given.
///
/// Column 0 is all ones, no other column is constant, and `q` is 1.0 or 2.0.
pub fn fit(features: &Tensor, y: &Tensor, lambda: f64, q: f64) -> Result<Tensor> {
    let p = features.dim(1)?;
    let mut scale = spreads(features, q)?;
    let mut means = values(&features.mean(0)?)?;
    (scale[0], means[0]) = (1.0, 0.0);
    let scaled = features
        .broadcast_sub(&matrix(&means, 1, p)?)?
        .broadcast_div(&matrix(&scale, 1, p)?)?;
    let v = values(&elastic_net(&scaled, y, lambda, 2.0 - q)?)?;
    let mut w: Vec<f64> = v.iter().zip(&scale).map(|(v, s)| v / s).collect();
    w[0] -= w.iter().zip(&means).map(|(w, m)| w * m).sum::<f64>();
    column(&w)
}

/// Three lists of errors against `factors`, as lines: `plain` with `Role::named("plain ridge")`,
/// `l1` with `Role::numbered("L", 1)` and `l2` with `Role::numbered("L", 2)`. Both axes are
/// logarithmic, and labelled.
pub fn plot(factors: &[f64], plain: &[f64], l1: &[f64], l2: &[f64]) -> Result<Figure> {
    let lines = [
        (Role::numbered("L", 2), l2),
        (Role::numbered("L", 1), l1),
        (Role::named("plain ridge"), plain),
    ];
    let frame = Figure::new("Units")
        .log_x()
        .log_y()
        .x_label("factor")
        .y_label("MSE");
    Ok(lines.into_iter().fold(frame, |figure, (role, errors)| {
        figure.with(Series::line(role, factors, errors))
    }))
}

fn main() {}
