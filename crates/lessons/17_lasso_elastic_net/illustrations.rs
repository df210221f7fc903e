//! The illustrations of lesson 17.
//!
//! An argument that has the name of a step is the learner's own function.

use std::f64::consts::TAU;

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{DATA_A, column, matrix, mse, ridge, values};

type Sweep = fn(&Tensor, &Tensor, &Tensor, f64, f64) -> Result<Tensor>;

pub const DEGREE: usize = 8;

/// The weights at each λ. Each fit starts from the one before, so 25 sweeps are enough.
pub fn fit_each(
    sweep: Sweep,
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

/// Marks two values of λ in the learner's plot of `path`, prints the terms that each keeps, and
/// saves the plot. They are the best λ on validation rows, and the `chosen` one with its weights.
pub fn save_path(
    mut figure: Figure,
    features: &Tensor,
    lambdas: &[f64],
    path: &[Vec<f64>],
    (chosen, at_chosen): (f64, &[f64]),
) -> Result<()> {
    // The validation rows have the same x as the training rows, and so the same features.
    let held_out = DATA_A.sample(43)?;
    let error = |weights: &[f64]| mse(&features.matmul(&column(weights)?)?, &held_out.y);
    let errors = path.iter().map(|weights| error(weights));
    let errors = errors.collect::<Result<Vec<_>>>()?;
    let best = (0..path.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b]));
    let best = best.context("there is no λ")?;
    let marks = [
        ("best on validation", lambdas[best], &path[best][..], 150),
        ("the slider's λ", chosen, at_chosen, 34),
    ];
    for (label, lambda, weights, grey) in marks {
        let kept: Vec<usize> = (1..=DEGREE).filter(|&j| weights[j] != 0.0).collect();
        println!("At λ = {lambda:.3} ({label}) it keeps the terms {kept:?}");
        println!("  and the validation error is {:.2}", error(weights)?);
        let mark = Series::vertical(Role::Note, lambda).label(label);
        figure = figure.with(mark.colour(grey, grey, grey));
    }
    figure.save("17_path")
}

/// Draws the total size of the weights above degree 3: along `path`, whose label is `name`, and for
/// ridge.
pub fn spare_terms(
    name: &'static str,
    features: &Tensor,
    y: &Tensor,
    lambdas: &[f64],
    path: &[Vec<f64>],
) -> Result<()> {
    let by_ridge = lambdas
        .iter()
        .map(|&lambda| values(&ridge(features, y, lambda)?));
    let by_ridge = by_ridge.collect::<Result<Vec<_>>>()?;
    let spare = |name, path: &[Vec<f64>]| {
        let size = |weights: &Vec<f64>| weights[4..].iter().map(|w| w.abs()).sum();
        let sizes: Vec<f64> = path.iter().map(size).collect();
        Series::line(Role::named(name), lambdas, &sizes).with_dots()
    };
    Figure::new("The five terms that Data A does not need")
        .x_label("λ")
        .y_label("|w₄| + … + |w₈|")
        .log_x()
        .with(spare(name, path))
        .with(spare("ridge", &by_ridge))
        .save("17_spare_terms")
}

/// Prints how the lasso and the elastic net share a weight between two equal columns.
pub fn print_twin_columns(sweep: Sweep, features: &Tensor, y: &Tensor) -> Result<()> {
    println!("With column 3 given twice, at λ = 0.1, its two weights are");
    let twins = Tensor::cat(&[features, &features.narrow(1, 3, 1)?], 1)?.contiguous()?;
    for (name, l1_share) in [("the lasso", 1.0), ("the elastic net", 0.5)] {
        let weights = &fit_each(sweep, &twins, y, &[0.1; 3], l1_share)?[2];
        println!(
            "  {:.2} and {:.2} by {name}",
            weights[3],
            weights[DEGREE + 1]
        );
    }
    Ok(())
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

/// Draws the lasso and ridge fits of [`two_weights`]. Two curves pass through each fit: all the
/// weights with the same penalty, and all the weights with the same loss.
pub fn diamond_and_circle(sweep: Sweep, lambda: f64) -> Result<()> {
    let (features, y) = two_weights()?;
    let loss = |a: f64, b: f64| mse(&features.matmul(&column(&[0.0, a, b])?)?, &y);
    let mut figure =
        Figure::new("Each fit is where a contour of the loss touches its penalty's shape")
            .x_label("w₁")
            .y_label("w₂")
            // These ranges have the proportions of the plot, so that a circle looks round.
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
        let w = &fit_each(sweep, &features, &y, &[lambda], share)?[0];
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
    figure.save("17_diamond")
}
