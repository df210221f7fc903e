//! The illustrations of lesson 13.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{DATA_C, Dataset, linspace, values};

type ManyFits = fn(&[Dataset], usize, &Tensor) -> Result<Tensor>;

/// Draws the lines that fit `samples`, which show bias, and the fits of `degree`, which show
/// variance.
pub fn bias_and_variance(many_fits: ManyFits, samples: &[Dataset], degree: usize) -> Result<()> {
    let title = "Bias: the lines agree, and all are wrong";
    draw_fits(many_fits, samples, 1, title)?.save("13_bias")?;
    let title = "Variance: how far the fits are from their average";
    draw_fits(many_fits, samples, degree, title)?.save("13_variance")
}

/// Adds the noise variance and the measured test errors to the learner's plot, and saves it.
pub fn save_parts(figure: Figure, degrees: &[usize], errors: &[f64], noise: f64) -> Result<()> {
    let x: Vec<f64> = degrees.iter().map(|&degree| degree as f64).collect();
    let measured = Series::points(Role::TestError, &x, errors).colour(34, 34, 34);
    figure
        .with(Series::horizontal(Role::Note, noise).label("noise σ²"))
        .with(measured.label("measured test error"))
        .save("13_parts")
}

/// The first ten fits, the average of all, and the true curve.
fn draw_fits(
    many_fits: ManyFits,
    samples: &[Dataset],
    degree: usize,
    title: &str,
) -> Result<Figure> {
    // A curve of low degree looks smooth with fewer points.
    let grid = linspace(DATA_C.start, DATA_C.end, (10 * degree + 1).max(51))?;
    let (x, predictions) = (values(&grid)?, many_fits(samples, degree, &grid)?);
    let mut figure = Figure::new(title)
        .x_label("x")
        .y_label("y")
        .y_range(-2.0, 8.0);
    for j in 0..samples.len().min(10) {
        let fit = Series::line(
            Role::Fit(degree),
            &x,
            &values(&predictions.narrow(1, j, 1)?)?,
        );
        let label = if j == 0 {
            format!("fits of degree {degree}")
        } else {
            String::new()
        };
        figure = figure.with(fit.colour(150, 205, 240).label(label));
    }
    let average = values(&predictions.mean(1)?)?;
    Ok(figure
        .with(Series::line(Role::named("average fit"), &x, &average).colour(213, 94, 0))
        .with(Series::line(
            Role::Truth,
            &x,
            &values(&DATA_C.truth(&grid)?)?,
        )))
}
