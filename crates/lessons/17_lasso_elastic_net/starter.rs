//! Lesson 17: a penalty that drops terms. Read `exercises/17_lasso_elastic_net.md` first.

use std::f64::consts::TAU;

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{DATA_A, Interval, chebyshev, column, matrix, mse, ridge, values};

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
    let chosen = slider("lambda", 0.005..=5.0, 0.44);
    let share = slider("share", 0.1..=1.0, 1.0);
    let seed = slider("seed", 0..=42, 42);
    let name = if share == 1.0 { "lasso" } else { "elastic net" };

    let (data, held_out) = (DATA_A.sample(seed)?, DATA_A.sample(43)?);
    let features = chebyshev(&Interval::of(&data.x)?.map(&data.x)?, DEGREE)?;
    let top = zeroing_lambda(&features, &data.y, share)?;
    println!("The {name} drops every term at λ = {top:.2}");
    let lambdas: Vec<f64> = (-2..=30)
        .map(|k| top / 10f64.powf(f64::from(k) / 10.0))
        .collect();
    let path = fit_each(&features, &data.y, &lambdas, share)?;

    // The held-out rows have the same x, and so the same features.
    let error = |weights: &[f64]| mse(&features.matmul(&column(weights)?)?, &held_out.y);
    let errors = path.iter().map(|weights| error(weights));
    let errors = errors.collect::<Result<Vec<_>>>()?;
    let best = (0..path.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b]));
    let best = best.context("there is no λ")?;
    let at_chosen = &fit_each(&features, &data.y, &[chosen; 3], share)?[2];
    let mut figure = plot(&lambdas, &path)?;
    for (label, lambda, weights, [red, green, blue]) in [
        (
            "best on validation",
            lambdas[best],
            &path[best],
            [150, 150, 150],
        ),
        ("the slider's λ", chosen, at_chosen, [34, 34, 34]),
    ] {
        let kept: Vec<usize> = (1..=DEGREE).filter(|&j| weights[j] != 0.0).collect();
        println!("At λ = {lambda:.3} ({label}) it keeps the terms {kept:?}");
        println!("  and the validation error is {:.2}", error(weights)?);
        figure = figure.with(
            Series::vertical(Role::Note, lambda)
                .label(label)
                .colour(red, green, blue),
        );
    }
    figure.save("17_path")?;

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
        .with(spare(name, &path))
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
    diamond_and_circle(chosen)?.save("17_diamond")
}

/// A problem with only two weights beside the intercept. Its plain fit is (2, 1), with no error.
pub fn two_weights() -> Result<(Tensor, Tensor)> {
    let rows = [
        [1.0, 0.5, 0.45],
        [1.0, 0.5, -0.35],
        [1.0, -0.5, 0.35],
        [1.0, -0.5, -0.45],
    ];
    let features = matrix(rows.as_flattened(), 4, 3)?;
    let y = features.matmul(&column(&[0.0, 2.0, 1.0])?)?;
    Ok((features, y))
}

/// Through each penalised fit of `two_weights`: the points with its penalty, and with its loss.
fn diamond_and_circle(lambda: f64) -> Result<Figure> {
    let (features, y) = two_weights()?;
    let loss = |a: f64, b: f64| mse(&features.matmul(&column(&[0.0, a, b])?)?, &y);
    let mut figure =
        Figure::new("Each fit is where a contour of the loss touches its penalty's shape")
            .x_label("w₁")
            .y_label("w₂")
            // In the frame's proportions, so that a circle looks like one.
            .x_range(-3.0, 5.3)
            .y_range(-1.7, 3.1)
            .with(
                Series::points(Role::Note, &[2.0], &[1.0])
                    .label("no penalty")
                    .colour(34, 34, 34),
            );
    for (name, share, power, [red, green, blue]) in [
        ("lasso", 1.0, 1.0, [0, 114, 178]),
        ("ridge", 0.0, 2.0, [213, 94, 0]),
    ] {
        let w = &fit_each(&features, &y, &[lambda], share)?[0];
        let size = |a: f64, b: f64| (a.abs().powf(power) + b.abs().powf(power)).powf(1.0 / power);
        let (mut shape, mut contour) = ((vec![], vec![]), (vec![], vec![]));
        for step in 0..=72 {
            let (up, across) = (f64::from(step) * TAU / 72.0).sin_cos();
            let reach = size(w[1], w[2]) / size(across, up);
            shape.extend([(reach * across, reach * up)]);
            let reach = (loss(w[1], w[2])? / loss(2.0 + across, 1.0 + up)?).sqrt();
            contour.extend([(2.0 + reach * across, 1.0 + reach * up)]);
        }
        for series in [
            Series::line(Role::named(name), &shape.0, &shape.1),
            Series::line(Role::Note, &contour.0, &contour.1).dashed(),
            Series::points(Role::Note, &w[1..2], &w[2..]),
        ] {
            figure = figure.with(series.colour(red, green, blue));
        }
    }
    Ok(figure)
}
