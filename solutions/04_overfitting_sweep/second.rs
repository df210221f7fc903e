//! A second answer to lesson 04, written from its page and starter alone.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Diagnosis, Polynomial, gradient_descent, mse, powers, values};

/// For each degree, the losses of `gradient_descent` on the raw powers of x, from zero weights.
/// A run that overflows ends early, with its first loss that is not finite: keep it as it is.
pub fn descent_sweep(
    data: &Dataset,
    degrees: &[usize],
    rate: f64,
    epochs: usize,
) -> Result<Vec<Vec<f64>>> {
    let all = powers(&data.x, degrees.iter().copied().max().unwrap_or(0))?;
    degrees
        .iter()
        .map(|degree| {
            let features = all.narrow(1, 0, degree + 1)?.contiguous()?;
            Ok(gradient_descent(&features, &data.y, rate, epochs)?.losses)
        })
        .collect()
}

/// For each degree, the mean squared errors `(on train, on test)` of the exact fit to `train`.
pub fn exact_sweep(train: &Dataset, test: &Dataset, degrees: &[usize]) -> Result<Vec<(f64, f64)>> {
    let mut errors = Vec::new();
    for &degree in degrees {
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        let score = |set: &Dataset| -> Result<f64> { mse(&set.y, &fit.predict(&set.x)?) };
        errors.push((score(train)?, score(test)?));
    }
    Ok(errors)
}

/// The first of these that holds, where `sigma` is the standard deviation of the noise:
///
/// 1. `Diverged`: either error is NaN or infinite.
/// 2. `Underfit`: the training error is more than 2σ².
/// 3. `Overfit`: the test error is more than 2σ².
/// 4. `Good`.
pub fn diagnose(train_error: f64, test_error: f64, sigma: f64) -> Result<Diagnosis> {
    let large = |error: f64| error / 2.0 > sigma.powi(2);
    let finite = train_error.is_finite() && test_error.is_finite();
    Ok(match (finite, large(train_error), large(test_error)) {
        (false, _, _) => Diagnosis::Diverged,
        (_, true, _) => Diagnosis::Underfit,
        (_, _, true) => Diagnosis::Overfit,
        _ => Diagnosis::Good,
    })
}

/// The data as points with `Role::Data`; and through the x of `grid`, one line with `Role::Truth`
/// and one for each fit, with `Role::Fit(its degree)`. Label both axes.
///
/// `grid.y` holds the true curve, and `grid.x` is in rising order.
pub fn plot(data: &Dataset, grid: &Dataset, fits: &[Polynomial]) -> Result<Figure> {
    let across = values(&grid.x)?;
    let mut figure = Figure::new("Wiggles").x_label("in").y_label("out");
    for fit in fits.iter().rev() {
        let up = values(&fit.predict(&grid.x)?)?;
        figure = figure.with(Series::line(Role::Fit(fit.degree()), &across, &up));
    }
    let (x, y) = (values(&data.x)?, values(&data.y)?);
    Ok(figure
        .with(Series::line(Role::Truth, &across, &values(&grid.y)?))
        .with(Series::points(Role::Data, &x, &y))
        .y_range(-5.0, 25.0))
}

fn main() {}
