//! The illustrations of lesson 11.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::DATA_C;

/// Gives the learner's plot of one fit a title that describes its errors, and saves it.
pub fn save_fit(mut figure: Figure, degree: usize, on_train: f64, on_test: f64) -> Result<()> {
    let close = |error: f64| error < 2.5 * DATA_C.sigma.powi(2);
    figure.title = match (close(on_train), close(on_test)) {
        (true, true) => format!("Degree {degree} is close to both sets"),
        (true, false) => format!("Degree {degree} is close to the training rows only"),
        (false, true) => format!("Degree {degree} is close to the test rows only"),
        (false, false) => format!("Degree {degree} is far from both sets"),
    };
    figure
        .y_range(-1.0, 7.0)
        .save(&format!("11_degree_{degree}"))
}

/// Adds the degrees and the noise variance to the learner's bars, and saves them.
pub fn save_errors(mut figure: Figure, degrees: &[usize], errors: &[(f64, f64)]) -> Result<()> {
    let noise = Series::horizontal(Role::Note, DATA_C.sigma.powi(2)).label("noise variance σ²");
    let names = Vec::from_iter(degrees.iter().map(usize::to_string));
    if let [lower @ .., highest] = errors
        && lower.iter().any(|other| highest.1 < other.1)
    {
        figure.title = "The training error always picks the highest degree".into();
    }
    figure
        .with(noise)
        .x_names(&names)
        .y_range(0.01, 1000.0)
        .save("11_errors")
}
