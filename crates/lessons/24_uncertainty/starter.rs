//! Lesson 24: how far the fit can be trusted. Read `exercises/24_uncertainty.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{
    DATA_A, Dataset, Recipe, add_noise, least_squares, linspace, mse, powers, rng, solve,
    take_rows, values,
};
use rand::Rng;

/// A `(low, high)` for each point.
pub type Band = Vec<(f64, f64)>;

/// `(s, errors)` for the least-squares fit of the `(n, p)` matrix `features` to `y`, where n > p.
///
/// s estimates the noise's deviation. `errors` has the fit's standard error at each row of the
/// `(m, p)` matrix `at`. Column 0 of `features` is all ones.
pub fn standard_errors(features: &Tensor, y: &Tensor, at: &Tensor) -> Result<(f64, Vec<f64>)> {
    todo!("step `standard_errors`: s from the residuals, then one solve for each row of `at`")
}

/// The standard error at each row of `at`, by the bootstrap: the population deviation of the
/// predictions there, over one least-squares fit for each resample.
///
/// A resample lists the rows of `features` and `y` to fit, and may list a row several times.
pub fn bootstrap(
    features: &Tensor,
    y: &Tensor,
    at: &Tensor,
    resamples: &[Vec<usize>],
) -> Result<Vec<f64>> {
    todo!("step `bootstrap`: one fit for each resample, then the spread of their predictions")
}

/// `(confidence band, prediction band)` around the values `fit`, whose standard errors are
/// `errors`. `s` is the noise's deviation, and each band reaches `t` of its deviations either way.
pub fn bands(fit: &[f64], errors: &[f64], s: f64, t: f64) -> Result<(Band, Band)> {
    todo!("step `bands`: two half-widths at each point")
}

/// `data` as points with `Role::Data`, and each band's two edges as two lines against the rising
/// `x`, both with `Role::named("confidence")` or both with `Role::named("prediction")`. Label both
/// axes.
pub fn plot(data: &Dataset, x: &[f64], confidence: &Band, prediction: &Band) -> Result<Figure> {
    todo!("step `plot`: the points, and four lines")
}

/// The t of a 95% band when n − p is `spare`. This series is right to 0.001 from 10 spare rows on.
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

pub const SETS: u64 = 400;

/// At each of `x`, the percentage of `SETS` data sets whose confidence band holds the true curve,
/// and the percentage whose prediction band holds a new point.
pub fn coverage(recipe: Recipe, degree: usize, x: &Tensor) -> Result<[Vec<f64>; 2]> {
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

fn main() -> Result<()> {
    let degree: usize = slider("degree", 1..=7, 3);
    let n: usize = slider("rows", 30..=120, 50);
    let seed: u64 = slider("seed", 0..=99, 42);

    let recipe = Recipe { n, ..DATA_A };
    let (data, grid) = (recipe.sample(seed)?, linspace(-2.5, 2.5, 41)?);
    let (features, at) = (powers(&data.x, degree)?, powers(&grid, degree)?);
    let fit = values(&at.matmul(&least_squares(&features, &data.y)?)?)?;
    let (x, t) = (values(&grid)?, t_95(n - degree - 1));
    let (s, errors) = standard_errors(&features, &data.y, &at)?;
    println!("s = {s:.2}, t = {t:.2}");
    let (confidence, prediction) = bands(&fit, &errors, s, t)?;
    let truth = Series::line(Role::Truth, &x, &values(&recipe.truth(&grid)?)?);
    let mut figure = plot(&data, &x, &confidence, &prediction)?;
    for (name, colour) in [("confidence", [0, 114, 178]), ("prediction", [213, 94, 0])] {
        let edges = figure
            .series
            .iter_mut()
            .filter(|s| s.role == Role::named(name));
        edges.for_each(|edge| edge.colour = Some(colour));
    }
    figure.with(truth).save("24_bands")?;

    let resampled = bootstrap(&features, &data.y, &at, &resamples(n, 200, seed))?;
    let (by_bootstrap, wide_by_bootstrap) = bands(&fit, &resampled, s, t)?;
    let reach = |name, band: &Band| {
        let halves: Vec<f64> = band.iter().map(|(low, high)| (high - low) / 2.0).collect();
        Series::line(Role::named(name), &x, &halves)
    };
    Figure::new("Two routes to much the same bands")
        .x_label("x")
        .y_label("half the band's width")
        .with(reach("prediction, formula", &prediction))
        .with(reach("prediction, bootstrap", &wide_by_bootstrap).dashed())
        .with(reach("confidence, formula", &confidence))
        .with(reach("confidence, bootstrap", &by_bootstrap).dashed())
        .save("24_widths")?;

    let mut figure = Figure::new("How often the confidence band holds the true curve")
        .x_label("x")
        .y_label("per cent of the data sets")
        .y_range(-2.0, 102.0)
        .with(Series::horizontal(Role::Note, 95.0).label("the promise"));
    for degree in [degree, degree - 1] {
        let shares = coverage(recipe, degree, &grid)?;
        figure = figure.with(Series::line(Role::Fit(degree), &x, &shares[0]));
        let [curve, point] = shares.map(|share| share.iter().sum::<f64>() / x.len() as f64);
        println!("Degree {degree} covers the curve {curve:.0}%, and a new point {point:.0}%");
    }
    figure.save("24_coverage")
}
