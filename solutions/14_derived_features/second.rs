//! A second answer to lesson 14, written from its page and starter alone.

use anyhow::{Result, ensure};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, Polynomial, values};

/// The `(n, 3)` matrix with columns 1, √x and sin x, for the `(n, 1)` tensor `x`, in radians.
/// Returns an error, in any words, if an x is negative. Zero is allowed.
pub fn derived_features(x: &Tensor) -> Result<Tensor> {
    let mut numbers = Vec::new();
    for x in values(x)? {
        ensure!(x >= 0.0, "{x} has no root");
        numbers.extend([1.0, x.powf(0.5), x.sin()]);
    }
    polyreg::matrix(&numbers, numbers.len() / 3, 3)
}

/// Fits the derived features to `train` by least squares. Returns the `(3, 1)` weights, and the
/// `(m, 1)` values of the fit at `new_x`.
pub fn fit_and_predict(train: &Dataset, new_x: &Tensor) -> Result<(Tensor, Tensor)> {
    let design = derived_features(&train.x)?;
    let across = design.t()?;
    let weights = polyreg::solve(&across.matmul(&design)?, &across.matmul(&train.y)?)?;
    let fitted = derived_features(new_x)?.matmul(&weights)?;
    Ok((weights, fitted))
}

/// The mean squared errors `(inside, outside)` of `prediction`, which has a row for each row of
/// `test`. A row is inside if its x is in `seen`, ends included. Neither group is empty, and
/// `test.x` may be in any order.
pub fn inside_and_outside(
    prediction: &Tensor,
    test: &Dataset,
    seen: Interval,
) -> Result<(f64, f64)> {
    let misses = values(&(prediction - &test.y)?)?;
    let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
    for (x, miss) in values(&test.x)?.iter().zip(misses) {
        let group = usize::from(!(seen.low..=seen.high).contains(x));
        sums[group] += miss * miss;
        counts[group] += 1.0;
    }
    Ok((sums[0] / counts[0], sums[1] / counts[1]))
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
    let x = values(grid)?;
    let (ours, theirs) = (values(derived)?, values(&rival.predict(grid)?)?);
    Ok(Figure::new("Beyond")
        .x_label("input")
        .y_label("output")
        .y_range(-5.0, 15.0)
        .with(Series::line(Role::Fit(rival.degree()), &x, &theirs))
        .with(Series::line(Role::named("derived features"), &x, &ours))
        .with(Series::points(
            Role::Data,
            &values(&train.x)?,
            &values(&train.y)?,
        )))
}

fn main() {}
