//! The illustrations of lesson 24.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Recipe, add_noise, least_squares, powers, rng, values};
use rand::Rng as _;

/// A `(low, high)` for each point.
type Band = Vec<(f64, f64)>;
type StandardErrors = fn(&Tensor, &Tensor, &Tensor) -> Result<(f64, Vec<f64>)>;
type Bands = fn(&[f64], &[f64], f64, f64) -> Result<(Band, Band)>;

/// How many data sets [`coverage`] tries.
const SETS: u64 = 400;

/// The t of a 95% band, where `spare` is the degrees of freedom, n − p. This series is accurate to
/// 0.001 for 10 or more degrees of freedom.
pub fn t_95(spare: usize) -> f64 {
    let spare = spare as f64;
    1.959964 + (2.37227 + (2.8225 + 2.556 / spare) / spare) / spare
}

/// `count` resamples of `n` rows, each drawn with replacement.
pub fn resamples(n: usize, count: usize, seed: u64) -> Vec<Vec<usize>> {
    let mut rng = rng(seed);
    let mut resample = || (0..n).map(|_| rng.random_range(0..n)).collect();
    (0..count).map(|_| resample()).collect()
}

/// Gives both edges of each band the same colour.
pub fn colour_bands(mut figure: Figure) -> Figure {
    for (name, colour) in [("confidence", [0, 114, 178]), ("prediction", [213, 94, 0])] {
        let edges = figure
            .series
            .iter_mut()
            .filter(|s| s.role == Role::named(name));
        edges.for_each(|edge| edge.colour = Some(colour));
    }
    figure
}

/// Draws half the width of the `(confidence, prediction)` bands, by the formula and by the
/// bootstrap.
pub fn widths(x: &[f64], formula: (Band, Band), bootstrap: (Band, Band)) -> Result<()> {
    let half_width = |name, band: &Band| {
        let halves: Vec<f64> = band.iter().map(|(low, high)| (high - low) / 2.0).collect();
        Series::line(Role::named(name), x, &halves)
    };
    Figure::new("The formula and the bootstrap give similar bands")
        .x_label("x")
        .y_label("half the band's width")
        .with(half_width("prediction, formula", &formula.1))
        .with(half_width("prediction, bootstrap", &bootstrap.1).dashed())
        .with(half_width("confidence, formula", &formula.0))
        .with(half_width("confidence, bootstrap", &bootstrap.0).dashed())
        .save("24_widths")
}

/// At each of `x`, the percentage of `SETS` data sets whose confidence band holds the true curve,
/// and the percentage whose prediction band holds a new point.
pub fn coverage(
    standard_errors: StandardErrors,
    bands: Bands,
    recipe: Recipe,
    degree: usize,
    x: &Tensor,
) -> Result<[Vec<f64>; 2]> {
    let (first, truth) = (recipe.sample(0)?, recipe.truth(x)?);
    let (features, at) = (powers(&first.x, degree)?, powers(x, degree)?);
    let (first_s, first_errors) = standard_errors(&features, &first.y, &at)?;
    let (t, mut rng) = (t_95(recipe.n - degree - 1), rng(SETS));
    let mut shares = [vec![0.0; x.dim(0)?], vec![0.0; x.dim(0)?]];
    for seed in 0..SETS {
        let y = recipe.sample(seed)?.y;
        let fit = values(&at.matmul(&least_squares(&features, &y)?)?)?;
        // All the data sets have the same x, so their standard errors differ only by s.
        let (s, _) = standard_errors(&features, &y, &at.narrow(0, 0, 1)?)?;
        let errors: Vec<f64> = first_errors.iter().map(|e| e * s / first_s).collect();
        let (confidence, prediction) = bands(&fit, &errors, s, t)?;
        let new_points = add_noise(&truth, recipe.sigma, &mut rng)?;
        let trials = [(confidence, &truth), (prediction, &new_points)];
        for (share, (band, targets)) in shares.iter_mut().zip(trials) {
            for (i, target) in values(targets)?.into_iter().enumerate() {
                if band[i].0 <= target && target <= band[i].1 {
                    share[i] += 100.0 / SETS as f64;
                }
            }
        }
    }
    Ok(shares)
}

/// Draws the [`coverage`] of the confidence band at the x of `grid`, for `degree` and the one
/// below.
pub fn coverage_of_two_degrees(
    standard_errors: StandardErrors,
    bands: Bands,
    recipe: Recipe,
    degree: usize,
    grid: &Tensor,
) -> Result<()> {
    let x = values(grid)?;
    let mut figure = Figure::new("Coverage of the confidence band at each x")
        .x_label("x")
        .y_label("per cent of the data sets")
        .y_range(-2.0, 102.0)
        .with(Series::horizontal(Role::Note, 95.0).label("intended coverage"));
    println!("Coverage at one x, averaged over all x");
    for degree in [degree, degree - 1] {
        let shares = coverage(standard_errors, bands, recipe, degree, grid)?;
        figure = figure.with(Series::line(Role::Fit(degree), &x, &shares[0]));
        let [curve, point] = shares.map(|share| share.iter().sum::<f64>() / x.len() as f64);
        println!("  degree {degree}: confidence band {curve:.0}%, prediction band {point:.0}%");
    }
    figure.save("24_coverage")
}
