//! Lesson 17: a penalty that drops terms. Read `exercises/17_lasso_elastic_net.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{DATA_A, Interval, chebyshev, column, ridge, values};

/// `z` moved towards zero by `threshold`, but never past it. `threshold` is zero or more.
pub fn soft_threshold(z: f64, threshold: f64) -> Result<f64> {
    todo!("step `soft_threshold`: shrink, and stop at zero")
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
    todo!("step `sweep`: for each column, fit its weight to what the other columns leave over")
}

/// The smallest λ at which the best weights are all zero, but for the intercept. `features` is as
/// in `sweep`, and `l1_share` is more than zero.
pub fn zeroing_lambda(features: &Tensor, y: &Tensor, l1_share: f64) -> Result<f64> {
    todo!("step `zeroing_lambda`: find the strongest pull after the intercept")
}

/// Each weight but the intercept against `lambdas`, as a line with `Role::numbered("weight", j)`.
/// `path[i][j]` is wⱼ at `lambdas[i]`. The x axis is logarithmic. Label both axes.
pub fn plot(lambdas: &[f64], path: &[Vec<f64>]) -> Result<Figure> {
    todo!("step `plot`: one line for each weight, through its value at every λ")
}

pub const DEGREE: usize = 8;

/// The weights at each λ. Each fit starts from the one before, so 25 sweeps are enough.
pub fn fit_each(
    features: &Tensor,
    y: &Tensor,
    lambdas: &[f64],
    l1_share: f64,
) -> Result<Vec<Vec<f64>>> {
    let mut weights = column(&vec![0.0; features.dim(1)?])?;
    let mut path = Vec::new();
    for &lambda in lambdas {
        for _ in 0..25 {
            weights = sweep(features, y, &weights, lambda, l1_share)?;
        }
        path.push(values(&weights)?);
    }
    Ok(path)
}

fn main() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let features = chebyshev(&Interval::of(&data.x)?.map(&data.x)?, DEGREE)?;
    let top = zeroing_lambda(&features, &data.y, 1.0)?;
    println!("The lasso drops every term at λ = {top:.2}");
    let lambdas: Vec<f64> = (-2..=30)
        .map(|k| top / 10f64.powf(f64::from(k) / 10.0))
        .collect();
    let lasso = fit_each(&features, &data.y, &lambdas, 1.0)?;
    for (lambda, weights) in lambdas.iter().zip(&lasso).step_by(4) {
        let kept: Vec<usize> = (1..=DEGREE).filter(|&j| weights[j] != 0.0).collect();
        println!("  at λ = {lambda:6.3} it keeps the terms {kept:?}");
    }
    plot(&lambdas, &lasso)?.save("17_path")?;

    let by_ridge = lambdas
        .iter()
        .map(|&lambda| values(&ridge(&features, &data.y, lambda)?));
    let by_ridge = by_ridge.collect::<Result<Vec<_>>>()?;
    let spare = |name, path: &[Vec<f64>]| {
        let size = |weights: &Vec<f64>| weights[4..].iter().map(|w| w.abs()).sum();
        let sizes: Vec<f64> = path.iter().map(size).collect();
        Series::line(Role::named(name), &lambdas, &sizes).with_dots()
    };
    Figure::new("The five terms that Data A does not need")
        .x_label("λ")
        .y_label("|w₄| + … + |w₈|")
        .log_x()
        .with(spare("lasso", &lasso))
        .with(spare("ridge", &by_ridge))
        .save("17_spare_terms")?;

    println!("With column 3 given twice, at λ = 0.1, its two weights are");
    let twins = Tensor::cat(&[&features, &features.narrow(1, 3, 1)?], 1)?.contiguous()?;
    for (name, l1_share) in [("the lasso", 1.0), ("the elastic net", 0.5)] {
        let weights = &fit_each(&twins, &data.y, &[0.1; 3], l1_share)?[2];
        println!(
            "  {:.2} and {:.2} by {name}",
            weights[3],
            weights[DEGREE + 1]
        );
    }
    Ok(())
}
