//! The illustrations of lesson 07.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{
    Recipe, Scaler, column, curvatures, gradient_descent, least_squares, linspace, powers, values,
};

type Standardise = fn(&Tensor, &Tensor) -> Result<(Tensor, Tensor)>;
type Plot = fn(&[[f64; 2]], [f64; 2]) -> Result<Figure>;

/// A line, so that there are only two weights, and the whole loss can be drawn.
const LINE: Recipe = Recipe {
    coefficients: &[5.0, 1.0],
    start: 0.0,
    end: 4.0,
    n: 40,
    sigma: 0.5,
};

/// Draws a descent on a line whose x begin at `start`, before scaling and after it.
pub fn two_landscapes(
    fit_scaler: fn(&Tensor) -> Result<Scaler>,
    standardise: Standardise,
    unscale: fn(&Tensor, &Scaler) -> Result<Tensor>,
    plot: Plot,
    rate: f64,
    start: f64,
) -> Result<()> {
    let end = start + LINE.end - LINE.start;
    let data = Recipe { start, end, ..LINE }.sample(42)?;
    let scaler = fit_scaler(&data.x)?;
    let raw = powers(&data.x, 1)?;
    let (scaled, _) = standardise(&raw, &raw)?;
    let centre = values(&least_squares(&scaled, &data.y)?)?;

    // After scaling, the contours are circles. `unscale` turns them into the unscaled contours.
    let (mut circles, mut ellipses) = (Vec::new(), Vec::new());
    for radius in [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0] {
        let (mut circle, mut ellipse) = (Vec::new(), Vec::new());
        for degrees in (0..=360).step_by(5) {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            let point = [centre[0] + radius * cos, centre[1] + radius * sin];
            circle.push((point[0], point[1]));
            let point = values(&unscale(&column(&point)?, &scaler)?)?;
            ellipse.push((point[0], point[1]));
        }
        circles.push(circle);
        ellipses.push(ellipse);
    }
    let title = match rate * curvatures(&raw)?[0] {
        2.0.. => "Before scaling: descent diverges",
        1.0.. => "Before scaling: descent oscillates across the ellipses",
        _ => "Before scaling: across the ellipses, then slowly along them",
    };
    landscape(plot, title, &raw, &data.y, rate, ellipses)?.save("07_before")?;
    let title = "After scaling: descent moves straight to the minimum";
    landscape(plot, title, &scaled, &data.y, rate, circles)?.save("07_after")
}

/// Twenty epochs, drawn over the contours of the loss.
fn landscape(
    plot: Plot,
    title: &str,
    features: &Tensor,
    y: &Tensor,
    rate: f64,
    contours: Vec<Vec<(f64, f64)>>,
) -> Result<Figure> {
    let pair = |weights: Tensor| values(&weights).map(|w| [w[0], w[1]]);
    let after = |epochs| pair(gradient_descent(features, y, rate, epochs)?.weights);
    let mut path: Vec<[f64; 2]> = (0..=20).map(after).collect::<Result<_>>()?;
    // These points of a diverging path would lie far outside the plot.
    path.retain(|[_, slope]| slope.abs() < 1e4);
    let mut figure = plot(&path, pair(least_squares(features, y)?)?)?;
    figure.title = title.into();
    for (i, contour) in contours.into_iter().enumerate() {
        let (across, up): (Vec<f64>, Vec<f64>) = contour.into_iter().unzip();
        let line = Series::line(Role::Note, &across, &up).colour(170, 170, 170);
        let label = if i == 0 { "contours of the loss" } else { "" };
        figure.series.insert(i, line.label(label));
    }
    // These ranges have the proportions of the plot, so that a circle looks round.
    Ok(figure.x_range(-0.5, 9.85).y_range(-1.0, 5.0))
}

/// Draws the condition number at each degree, for four ways to scale.
pub fn scaling_before_or_after_the_powers(standardise: Standardise) -> Result<()> {
    let x = linspace(0.5, 2.0, 150)?;
    let line = powers(&x, 1)?;
    let scaled_x = standardise(&line, &line)?.0.narrow(1, 1, 1)?;
    let degrees: Vec<f64> = (1..=7).map(f64::from).collect();
    let mut figure = Figure::new("For x from 0.5 to 2, scaling first matters most")
        .x_label("degree")
        .y_label("condition number")
        .log_y();
    for (name, x, scale_after) in [
        ("raw powers", &x, false),
        ("powers, scale", &x, true),
        ("scale, powers", &scaled_x, false),
        ("scale, powers, scale", &scaled_x, true),
    ] {
        let mut conditions = Vec::new();
        for degree in 1..=degrees.len() {
            let mut features = powers(x, degree)?;
            if scale_after {
                features = standardise(&features, &features)?.0;
            }
            let curvatures = curvatures(&features)?;
            conditions.push((curvatures[0] / curvatures[degree]).sqrt());
        }
        println!("{name}: condition number {:.0} at degree 7", conditions[6]);
        figure = figure.with(Series::line(Role::named(name), &degrees, &conditions).with_dots());
    }
    figure.save("07_order")
}
