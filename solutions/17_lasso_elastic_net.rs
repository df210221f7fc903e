//! Lesson 17: a penalty that drops terms. Read `exercises/17_lasso_elastic_net.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l17_lasso_elastic_net::illustrations::{self, DEGREE, fit_each};
use polyreg::{DATA_A, Interval, chebyshev, column, matrix, values};

/// `z` moved towards zero by `threshold`, but never past it. `threshold` is zero or more.
pub fn soft_threshold(z: f64, threshold: f64) -> Result<f64> {
    // Step: move z towards zero, and stop at zero
    Ok(z.signum() * (z.abs() - threshold).max(0.0))
}

/// One sweep of coordinate descent on MSE + λ (ρ Σ |wⱼ| + (1 − ρ) Σ wⱼ²), where ρ is `l1_share` and
/// the sums leave out the intercept w₀. Returns the new `(p, 1)` weights.
///
/// It sets w₀, w₁, … in that order, each to its best value given the latest values of the others.
/// Column 0 of the `(n, p)` matrix `features` is all ones, and no column is all zeros.
pub fn sweep(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    lambda: f64,
    l1_share: f64,
) -> Result<Tensor> {
    // Step: for each column, find the partial residual and update the weight
    let mut weights = values(weights)?;
    for j in 0..weights.len() {
        let feature = features.narrow(1, j, 1)?;
        weights[j] = 0.0;
        let rest = (y - features.matmul(&column(&weights)?)?)?;
        let pull: f64 = (&feature * rest)?.mean_all()?.to_scalar()?;
        let size: f64 = feature.sqr()?.mean_all()?.to_scalar()?;
        let strength = if j == 0 { 0.0 } else { lambda };
        let (l1, l2) = (strength * l1_share, strength * (1.0 - l1_share));
        weights[j] = soft_threshold(pull, l1 / 2.0)? / (size + l2);
    }
    column(&weights)
}

/// The smallest λ at which the best weights are all zero, except the intercept. `features` is as
/// in `sweep`, and `l1_share` is more than zero.
pub fn zeroing_lambda(features: &Tensor, y: &Tensor, l1_share: f64) -> Result<f64> {
    // Step: compute each column's z from y minus its mean
    let rest = y.broadcast_sub(&y.mean_all()?)?;
    let pulls = features.broadcast_mul(&rest)?.mean(0)?;
    let strongest: f64 = pulls.abs()?.max_all()?.to_scalar()?;
    Ok(2.0 * strongest / l1_share)
}

/// Each weight except the intercept against `lambdas`, as a line with `Role::numbered("weight", j)`.
/// `path[i][j]` is wⱼ at `lambdas[i]`. The x axis is logarithmic. Label both axes.
pub fn plot(lambdas: &[f64], path: &[Vec<f64>]) -> Result<Figure> {
    // Step: draw one line for each weight, through its value at every λ
    let mut figure = Figure::new("As λ grows, one term after another is dropped")
        .x_label("λ")
        .y_label("weight")
        .log_x();
    for j in 1..path[0].len() {
        let weight: Vec<f64> = path.iter().map(|weights| weights[j]).collect();
        figure = figure.with(Series::line(Role::numbered("weight", j), lambdas, &weight));
    }
    Ok(figure)
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/17_lasso_elastic_net/illustrations.rs`.

fn main() -> Result<()> {
    let chosen = slider("lambda", 0.005..=5.0, 0.44);
    let share = slider("share", 0.1..=1.0, 1.0);
    let seed = slider("seed", 0..=42, 42);
    let name = if share == 1.0 { "lasso" } else { "elastic net" };

    let data = DATA_A.sample(seed)?;
    let features = chebyshev(&Interval::of(&data.x)?.map(&data.x)?, DEGREE)?;
    let top = zeroing_lambda(&features, &data.y, share)?;
    println!("The {name} drops every term at λ = {top:.2}");
    let lambdas: Vec<f64> = (-2..=30)
        .map(|k| top / 10f64.powf(f64::from(k) / 10.0))
        .collect();

    // `fit_each` calls your `sweep` 25 times at each λ, starting from the previous fit.
    let path = fit_each(sweep, &features, &data.y, &lambdas, share)?;
    // The fit at the slider's λ starts from zero, so it needs 3 × 25 sweeps. `[2]` is the result.
    let at_chosen = &fit_each(sweep, &features, &data.y, &[chosen; 3], share)?[2];
    let figure = plot(&lambdas, &path)?;
    illustrations::save_path(figure, &features, &lambdas, &path, (chosen, at_chosen))?;

    illustrations::spare_terms(name, &features, &data.y, &lambdas, &path)?;
    illustrations::print_twin_columns(sweep, &features, &data.y)?;
    illustrations::diamond_and_circle(sweep, chosen)
}
