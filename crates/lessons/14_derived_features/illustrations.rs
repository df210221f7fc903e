//! The illustrations of lesson 14.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, Polynomial, add_noise, linspace, rng};

type InsideAndOutside = fn(&Tensor, &Dataset, Interval) -> Result<(f64, f64)>;

/// The standard deviation of the noise.
pub const SIGMA: f64 = 0.5;

/// `n` evenly spaced points from 0 to `end` on y = 1 + 2√x + 1.5 sin(`frequency` · x), plus noise.
pub fn sample(end: f64, n: usize, frequency: f64, sigma: f64, seed: u64) -> Result<Dataset> {
    let x = linspace(0.0, end, n)?;
    let wave = (&x * frequency)?.sin()?;
    let truth = (((x.sqrt()? * 2.0)? + (wave * 1.5)?)? + 1.0)?;
    let y = add_noise(&truth, sigma, &mut rng(seed))?;
    Ok(Dataset { x, y })
}

/// Draws the test error of every polynomial degree, beside the error `inside` of the derived
/// features.
pub fn against_every_degree(
    inside_and_outside: InsideAndOutside,
    train: &Dataset,
    test: &Dataset,
    inside: f64,
) -> Result<()> {
    let seen = Interval::of(&train.x)?;
    let (mut degrees, mut errors) = (Vec::new(), Vec::new());
    for degree in 1..=16 {
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        let (inside, outside) = inside_and_outside(&fit.predict(&test.x)?, test, seen)?;
        println!("degree {degree:2}: inside {inside:.3}, outside {outside:.1e}");
        degrees.push(degree as f64);
        errors.push(inside);
    }
    Figure::new("Three derived features against every degree")
        .x_label("degree")
        .y_label("test error inside the training range")
        .y_range(0.2, (1.2 * inside).max(0.55))
        .with(Series::horizontal(Role::named("derived features"), inside))
        .with(Series::line(Role::named("polynomial"), &degrees, &errors).with_dots())
        .with(Series::horizontal(Role::Note, SIGMA * SIGMA).label("noise variance σ²"))
        .save("14_inside")
}
