//! Lesson 04, worked on Data B with `polyreg`.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{DATA_B, Polynomial, Recipe, gradient_descent, mse, powers, values};

const DEGREES: [usize; 4] = [1, 3, 8, 15];

fn main() -> Result<()> {
    println!("Gradient descent on 120 points, rate 0.001");
    let data = DATA_B.sample(42)?;
    for degree in DEGREES {
        let descent = gradient_descent(&powers(&data.x, degree)?, &data.y, 0.001, 800)?;
        match descent.overflowed_at() {
            Some(epoch) => println!("  degree {degree:2}: diverged, infinite at epoch {epoch}"),
            None => println!("  degree {degree:2}: loss {:.2}", descent.losses[799]),
        }
    }

    println!("Exact fits to 18 points");
    let train = Recipe { n: 18, ..DATA_B }.sample(42)?;
    let test = Recipe { n: 300, ..DATA_B }.sample(43)?;
    let x = values(&test.x)?;
    let mut figure = Figure::new("Exact fits to 18 points of Data B")
        .x_label("x")
        .y_label("y")
        .y_range(-35.0, 25.0)
        .with(Series::points(
            Role::Data,
            &values(&train.x)?,
            &values(&train.y)?,
        ))
        .with(Series::line(
            Role::Truth,
            &x,
            &values(&DATA_B.truth(&test.x)?)?,
        ));
    for degree in DEGREES {
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        let curve = fit.predict(&test.x)?;
        let (seen, unseen) = (
            mse(&fit.predict(&train.x)?, &train.y)?,
            mse(&curve, &test.y)?,
        );
        println!("  degree {degree:2}: training error {seen:5.2}, test error {unseen:6.2}");
        figure = figure.with(Series::line(Role::Fit(degree), &x, &values(&curve)?));
    }
    figure.save("example_04_overfitting")
}
