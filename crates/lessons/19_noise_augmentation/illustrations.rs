//! The illustrations of lesson 19.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{DATA_A, Dataset, Recipe, least_squares, mse, powers, values};

use crate::series::points_of;

/// Fits this many copies of the data, with this much noise on x and on the features.
type NoisyFit<'a> = &'a dyn Fn(usize, f64, f64) -> Result<Tensor>;
type Plot = fn(&[usize], &[f64], &[f64]) -> Result<Figure>;

/// `n` points of Data A, with x mapped to [−1, 1] so that all the powers have similar sizes.
pub fn sample(n: usize, seed: u64) -> Result<Dataset> {
    let Dataset { x, y } = Recipe { n, ..DATA_A }.sample(seed)?;
    let x = (x / DATA_A.end)?;
    Ok(Dataset { x, y })
}

/// Draws how far the fits to more and more copies are from the curve of ridge's `penalised`
/// weights. The distance is measured at the rows of the feature matrix `grid`.
pub fn distance_from_ridge(
    noisy_fit: NoisyFit,
    plot: Plot,
    grid: &Tensor,
    penalised: &Tensor,
    s: f64,
) -> Result<()> {
    let target = grid.matmul(penalised)?;
    let distance = |weights: &Tensor| anyhow::Ok(mse(&grid.matmul(weights)?, &target)?.sqrt());
    let copies = [4, 8, 16, 32, 64, 128, 256];
    let (mut on_x, mut on_features) = (Vec::new(), Vec::new());
    println!("Distance from the ridge curve, with random copies");
    for count in copies {
        let a = distance(&noisy_fit(count, s, 0.0)?)?;
        let b = distance(&noisy_fit(count, 0.0, s)?)?;
        println!("{count:4} copies: {a:.2} with noise on x, {b:.2} with noise on the features");
        on_x.push(a);
        on_features.push(b);
    }
    let guide = Series::line(Role::Note, &[4.0, 256.0], &[0.32, 0.04]).dashed();
    plot(&copies, &on_x, &on_features)?
        .with(guide.label("falling as 1/√copies"))
        .save("19_distance")
}

/// Draws the fits to `few` with each kind of noise, with none, and by ridge's `penalised` weights.
/// It also prints their errors on `many`.
pub fn kinds_of_noise(
    noisy_fit: NoisyFit,
    few: &Dataset,
    many: &Dataset,
    penalised: &Tensor,
    copies: usize,
    s: f64,
) -> Result<()> {
    let degree = penalised.dim(0)? - 1;
    let (features, grid) = (powers(&few.x, degree)?, powers(&many.x, degree)?);
    let target = grid.matmul(penalised)?;
    let x = values(&many.x)?;
    let mut figure = Figure::new("Three ways to add noise, and ridge")
        .x_label("x, mapped to [−1, 1]")
        .y_label("y")
        .with(points_of(Role::Data, few)?);
    let plain = grid.matmul(&least_squares(&features, &few.y)?)?;
    println!(
        "Ridge has λ = {:.4}. Validation error with no noise: {:.2}",
        s * s,
        mse(&plain, &many.y)?
    );
    figure = figure.with(Series::line(Role::Note, &x, &values(&plain)?).label("no noise"));
    let kinds = [
        ("noise on the features", 0.0, s),
        ("noise on x", s, 0.0),
        ("noise on both", s, s),
    ];
    for (name, on_x, on_features) in kinds {
        let curve = grid.matmul(&noisy_fit(copies, on_x, on_features)?)?;
        println!("  with {name}: {:.2}", mse(&curve, &many.y)?);
        figure = figure.with(Series::line(Role::named(name), &x, &values(&curve)?));
    }
    let twin = Series::line(Role::named("ridge, λ = s²"), &x, &values(&target)?);
    figure.with(twin.dashed().colour(0, 0, 0)).save("19_fits")
}
