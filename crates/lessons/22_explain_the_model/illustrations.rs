//! The illustrations of lesson 22.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use figure::Figure;
use polyreg::{Dataset, Surface, add_noise, column, matrix, permutation, rng};
use rand::Rng as _;

type Plot = fn(&[&str], &[(&'static str, Vec<f64>)]) -> Result<Figure>;

pub const INPUTS: [&str; 4] = ["area", "distance", "ceiling", "age"];

/// The `bend` of [`flats`], unless the slider is moved.
pub const BEND: f64 = 0.06;

/// 400 flats, and their prices in thousands. The ceiling is given in `units` to the metre, and
/// `bend` is how much buyers like the newest and the oldest flats.
pub fn flats(units: f64, bend: f64, seed: u64) -> Result<Dataset> {
    let mut rng = rng(seed);
    let (mut x, mut y) = (Vec::new(), Vec::new());
    for _ in 0..400 {
        let area: f64 = rng.random_range(40.0..160.0); // square metres
        let distance: f64 = rng.random_range(0.0..10.0); // kilometres from the centre
        let ceiling: f64 = rng.random_range(2.3..2.9); // metres
        let age: f64 = rng.random_range(0.0..100.0); // years
        x.extend([area, distance, units * ceiling, age]);
        y.push(2.5 * area - 20.0 * distance + 100.0 * ceiling + bend * (age - 50.0).powi(2));
    }
    Ok(Dataset {
        x: matrix(&x, y.len(), INPUTS.len())?,
        y: add_noise(&column(&y)?, 15.0, &mut rng)?,
    })
}

/// Ten shuffles of the rows of `data`.
pub fn shuffles(data: &Dataset) -> Result<Vec<Vec<usize>>> {
    let (mut rng, n) = (rng(1), data.y.dim(0)?);
    Ok((0..10).map(|_| permutation(&mut rng, n)).collect())
}

/// The measures have different units, so they are drawn as shares of their own totals.
pub fn percentages(sizes: &[f64]) -> Vec<f64> {
    let total: f64 = sizes.iter().sum();
    sizes.iter().map(|size| 100.0 * size / total).collect()
}

/// Prints the standardised weight of each term of the degree 2 model, except the constant.
pub fn print_by_term(curved: &Surface, sizes: &[f64]) {
    println!("Degree 2, standardised weights");
    for (term, size) in curved.terms[1..].iter().zip(sizes) {
        let factors: Vec<&str> = term.iter().map(|&input| INPUTS[input]).collect();
        println!("  {:19} {size:5.0}", factors.join(" × "));
    }
}

/// Draws the permutation importances of the models of degree 1 and degree 2.
pub fn two_models(plot: Plot, straight: Vec<f64>, curved: Vec<f64>) -> Result<()> {
    println!("Degree 2, permutation {curved:7.1?}");
    let mut figure = plot(&INPUTS, &[("degree 1", straight), ("degree 2", curved)])?;
    figure.title = "Permutation importance at degree 1 and at degree 2".into();
    figure
        .y_label("rise in test error when shuffled")
        .save("22_two_models")
}
