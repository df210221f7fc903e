//! Lesson 14: features that are not powers. Read `exercises/14_derived_features.md` first.

use anyhow::{Result, ensure};
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l14_derived_features::illustrations::{self, SIGMA, sample};
use polyreg::{Dataset, Interval, Polynomial, least_squares, mse, take_rows, values};

/// The `(n, 3)` matrix with columns 1, √x and sin x, for the `(n, 1)` tensor `x`, in radians.
/// Returns an error, with any message, if an x is negative. Zero is allowed.
pub fn derived_features(x: &Tensor) -> Result<Tensor> {
    todo!("step `derived_features`: return an error for a negative x, or else join three columns")
}

/// Fits the derived features to `train` by least squares. Returns the `(3, 1)` weights, and the
/// `(m, 1)` values of the fit at `new_x`.
pub fn fit_and_predict(train: &Dataset, new_x: &Tensor) -> Result<(Tensor, Tensor)> {
    todo!("step `fit_and_predict`: solve for the weights, then predict")
}

/// The mean squared errors `(inside, outside)` of `prediction`, which has a row for each row of
/// `test`. A row is inside if its x is in `seen`, ends included. Neither group is empty, and
/// `test.x` may be in any order.
pub fn inside_and_outside(
    prediction: &Tensor,
    test: &Dataset,
    seen: Interval,
) -> Result<(f64, f64)> {
    todo!("step `inside_and_outside`: split the rows into two groups, and compute each error")
}

/// `train` as points with `Role::Data`. Over `grid`, which is in rising order, two lines: `derived`,
/// which holds the values there, with `Role::named("derived features")`, and `rival` with
/// `Role::Fit(its degree)`. Label both axes.
pub fn plot(
    train: &Dataset,
    grid: &Tensor,
    derived: &Tensor,
    rival: &Polynomial,
) -> Result<Figure> {
    todo!("step `plot`: draw the training points, and two lines over the grid")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/14_derived_features/illustrations.rs`.

fn main() -> Result<()> {
    let rival_degree = slider("degree", 1..=16, 6);
    let frequency = slider("frequency", 0.7..=1.3, 1.0);
    let points = slider("points", 18..=200, 25);

    let train = sample(10.0, points, frequency, SIGMA, 7)?;
    let test = sample(16.0, 800, frequency, SIGMA, 43)?;
    let seen = Interval::of(&train.x)?;

    let (weights, prediction) = fit_and_predict(&train, &test.x)?;
    println!("weights of 1, √x and sin x: {:.2?}", values(&weights)?);
    let (inside, outside) = inside_and_outside(&prediction, &test, seen)?;
    println!("  derived: inside {inside:.3}, outside {outside:.3}");
    illustrations::against_every_degree(inside_and_outside, &train, &test, inside)?;

    let grid = sample(16.0, 257, frequency, 0.0, 0)?;
    let (_, derived) = fit_and_predict(&train, &grid.x)?;
    let rival = Polynomial::fit(&train.x, &train.y, rival_degree)?;
    let truth = Series::line(Role::Truth, &values(&grid.x)?, &values(&grid.y)?);
    plot(&train, &grid.x, &derived, &rival)?
        .with(truth)
        .with(Series::vertical(Role::Note, seen.high).label("end of the data"))
        .y_range(0.0, 12.0)
        .save("14_outside")
}
