//! Lesson 24: how far the fit can be trusted. Read `exercises/24_uncertainty.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l24_uncertainty::illustrations::{self, resamples, t_95};
use polyreg::{
    DATA_A, Dataset, Recipe, least_squares, linspace, mse, powers, solve, take_rows, values,
};

/// A `(low, high)` for each point.
pub type Band = Vec<(f64, f64)>;

/// Returns `(s, errors)` for the least-squares fit of the `(n, p)` matrix `features` to `y`, where
/// n > p. Column 0 of `features` is all ones.
///
/// s is the estimate of the noise's standard deviation. `errors` holds the standard error of the
/// fit at each row of the `(m, p)` matrix `at`.
pub fn standard_errors(features: &Tensor, y: &Tensor, at: &Tensor) -> Result<(f64, Vec<f64>)> {
    todo!("step `standard_errors`: compute s, then solve once for each row of `at`")
}

/// The standard error at each row of `at`, by the bootstrap. Make one least-squares fit for each
/// resample, and return the population standard deviation of their predictions at that row.
///
/// A resample lists the rows of `features` and `y` to fit, and may list a row several times.
pub fn bootstrap(
    features: &Tensor,
    y: &Tensor,
    at: &Tensor,
    resamples: &[Vec<usize>],
) -> Result<Vec<f64>> {
    todo!("step `bootstrap`: fit each resample, and see how much the predictions vary")
}

/// Returns `(confidence band, prediction band)` around the predictions `fit`, whose standard errors
/// are `errors`. `s` is the standard deviation of the noise. Each band reaches `t` times its own
/// standard deviation above and below the fit.
pub fn bands(fit: &[f64], errors: &[f64], s: f64, t: f64) -> Result<(Band, Band)> {
    todo!("step `bands`: at each point, compute how far each band reaches from the fit")
}

/// Draws `data` as points with `Role::Data`. Draws the two edges of each band as two lines against
/// the increasing values `x`. Both lines of a band have the same role, `Role::named("confidence")`
/// or `Role::named("prediction")`. Label both axes.
pub fn plot(data: &Dataset, x: &[f64], confidence: &Band, prediction: &Band) -> Result<Figure> {
    todo!("step `plot`: draw the points, and four lines")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/24_uncertainty/illustrations.rs`.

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
    let figure = plot(&data, &x, &confidence, &prediction)?;
    illustrations::colour_bands(figure.with(truth)).save("24_bands")?;

    let resampled = bootstrap(&features, &data.y, &at, &resamples(n, 200, seed))?;
    let by_bootstrap = bands(&fit, &resampled, s, t)?;
    illustrations::widths(&x, (confidence, prediction), by_bootstrap)?;
    illustrations::coverage_of_two_degrees(standard_errors, bands, recipe, degree, &grid)
}
