//! Lesson 03, worked on Data B with `polyreg`.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{DATA_B, evaluate, gradient_descent, mse, powers, values};

fn main() -> Result<()> {
    let (train, test) = (DATA_B.sample(42)?, DATA_B.sample(43)?);
    let x = values(&train.x)?;
    let mut figure = Figure::new("A line and a cubic on Data B")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, &x, &values(&train.y)?))
        .with(Series::line(
            Role::Truth,
            &x,
            &values(&DATA_B.truth(&train.x)?)?,
        ));
    for degree in [1, 3] {
        // This rate is stable for the cubic, and in 2,000 epochs both fits settle.
        let descent = gradient_descent(&powers(&train.x, degree)?, &train.y, 0.005, 2000)?;
        let weights = values(&descent.weights)?;
        let error = mse(&evaluate(&weights, &test.x)?, &test.y)?;
        println!("degree {degree}: weights {weights:.2?}, test error {error:.2}");
        let curve = values(&evaluate(&weights, &train.x)?)?;
        figure = figure.with(Series::line(Role::Fit(degree), &x, &curve));
    }
    println!("The noise alone costs about {}.", DATA_B.sigma.powi(2));
    figure.save("example_03_line_and_cubic")
}
