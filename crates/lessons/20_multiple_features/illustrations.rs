//! The illustrations of lesson 20.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, add_noise, column, matrix, rng, uniform, values};

/// The values of b for a cool oven, the recipe's oven and a hot oven.
pub const OVENS: [f64; 3] = [-1.0, 0.0, 1.0];

const CAKES_PER_OVEN: usize = 30;

/// The true weight of ab.
pub const INTERACTION: f64 = -2.2;

/// Cakes baked for a time a in an oven b, oven by oven, and their scores.
pub fn cakes(interaction: f64, seed: u64) -> Result<Dataset> {
    let mut rng = rng(seed);
    let (mut x, mut y) = (Vec::new(), Vec::new());
    for b in OVENS {
        for a in values(&uniform(&mut rng, -1.0, 1.0, CAKES_PER_OVEN)?)? {
            x.extend([a, b]);
            y.push(7.0 + 0.4 * a + 0.3 * b - 1.5 * a * a + interaction * a * b - 0.8 * b * b);
        }
    }
    Ok(Dataset {
        x: matrix(&x, y.len(), 2)?,
        y: add_noise(&column(&y)?, 0.4, &mut rng)?,
    })
}

/// The learner's plot of the slices, with this title, and with the cakes in the colours of their
/// ovens.
pub fn with_cakes(slices: Figure, cakes: &Dataset, title: &str) -> Result<Figure> {
    let mut figure = slices.y_range(0.5, 8.5);
    figure.title = title.into();
    let (times, scores) = (values(&cakes.x.narrow(1, 0, 1)?)?, values(&cakes.y)?);
    let ovens = std::iter::zip(times.chunks(CAKES_PER_OVEN), scores.chunks(CAKES_PER_OVEN));
    let colours = [(0, 114, 178), (213, 94, 0), (0, 158, 115)];
    for ((times, scores), (red, green, blue)) in ovens.zip(colours) {
        let points = Series::points(Role::Data, times, scores).label("");
        figure = figure.with(points.colour(red, green, blue));
    }
    Ok(figure)
}

/// Draws the number of terms against the number of inputs, for four degrees.
pub fn growth(term_count: fn(usize, usize) -> Result<usize>) -> Result<()> {
    let mut figure = Figure::new("The number of terms grows fast")
        .x_label("inputs")
        .y_label("terms")
        .log_y();
    let inputs: Vec<f64> = (1..=30).map(f64::from).collect();
    println!("With 30 inputs, and only as many rows as terms");
    for degree in [1, 2, 3, 5] {
        let mut counts = Vec::new();
        for k in 1..=30 {
            counts.push(term_count(k, degree)? as f64);
        }
        let (p, megabytes) = (counts[29], 8e-6 * counts[29] * counts[29]);
        println!("  degree {degree}: {p:6} terms, {megabytes:9.2} MB of features");
        figure = figure.with(Series::line(
            Role::numbered("degree", degree),
            &inputs,
            &counts,
        ));
    }
    figure.save("20_term_count")
}
