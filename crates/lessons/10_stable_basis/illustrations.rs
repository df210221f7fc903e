//! The illustrations of lesson 10.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, linspace, mse, powers};

/// A way to fit a degree, which returns the fit's values at the training x.
pub type Method = fn(&Dataset, usize) -> Result<Tensor>;

/// Draws the powers of x and the Chebyshev polynomials up to `degree`, for x from `start` to 2.
pub fn two_bases(
    to_unit: fn(&Tensor, Interval) -> Result<Tensor>,
    chebyshev_features: fn(&Tensor, usize) -> Result<Tensor>,
    plot: fn(&Tensor, &Tensor) -> Result<Figure>,
    start: f64,
    degree: usize,
) -> Result<()> {
    let x = linspace(start, 2.0, 76)?;
    // Halving x changes no column's shape, and makes each end at 1.
    let mut figure = plot(&x, &powers(&(&x / 2.0)?, degree)?)?;
    figure.title = "High powers of x are very similar to each other".into();
    figure
        .y_label("power of x, scaled to end at 1")
        .save("10_powers")?;
    let mut figure = plot(
        &x,
        &chebyshev_features(&to_unit(&x, Interval::of(&x)?)?, degree)?,
    )?;
    figure.title = "Each Chebyshev polynomial has a shape of its own".into();
    figure.save("10_chebyshev")
}

/// Draws each method's error on a [`wave`] of each degree, until the method returns an error.
pub fn rounding_errors(methods: &[(&'static str, Method)], start: f64) -> Result<()> {
    let mut figure = Figure::new("Powers lose digits until the solver fails")
        .x_label("degree")
        .y_label("relative error (0 without rounding)")
        .log_y();
    println!("Relative error on data that the polynomial could fit exactly");
    for &(name, method) in methods {
        println!("{name}");
        let (mut degrees, mut errors) = (Vec::new(), Vec::new());
        for degree in 2..=25 {
            let data = wave(start, degree)?;
            let prediction = match method(&data, degree) {
                Ok(prediction) => prediction,
                Err(reason) => {
                    println!("  at degree {degree} it fails: {reason:#}");
                    break;
                }
            };
            let error = relative_error(&prediction, &data.y)?;
            if degree % 5 == 0 {
                println!("  degree {degree:2}: {error:.0e}");
            }
            degrees.push(degree as f64);
            errors.push(error);
        }
        figure = figure.with(Series::line(Role::named(name), &degrees, &errors).with_dots());
    }
    figure.save("10_rounding")
}

/// 100 points without noise, on a polynomial of this degree that goes up and down around zero.
pub fn wave(start: f64, degree: usize) -> Result<Dataset> {
    let x = linspace(start, 2.0, 100)?;
    let (middle, half_width) = ((start + 2.0) / 2.0, (2.0 - start) / 2.0);
    let mut y = x.ones_like()?;
    for k in 0..degree {
        let angle = std::f64::consts::PI * (k + 1) as f64 / (degree + 1) as f64;
        y = (y * (&x - (middle + half_width * angle.cos()))?)?;
    }
    Ok(Dataset { x, y })
}

/// The root of the mean squared error, divided by the root of the mean of y².
pub fn relative_error(prediction: &Tensor, y: &Tensor) -> Result<f64> {
    Ok((mse(prediction, y)? / mse(&y.zeros_like()?, y)?).sqrt())
}
