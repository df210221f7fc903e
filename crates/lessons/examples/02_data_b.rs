//! Lesson 02, worked on Data B with `polyreg`.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{DATA_B, gradient_descent, powers, values};

fn main() -> Result<()> {
    let data = DATA_B.sample(42)?;
    let features = powers(&data.x, 3)?;
    println!(
        "The first row of features is {:?}",
        values(&features.get(0)?)?
    );

    let descent = gradient_descent(&features, &data.y, 0.0002, 3000)?;
    for (epoch, loss) in descent.losses.iter().enumerate().step_by(500) {
        println!("epoch {epoch:4}: loss {loss:.4}");
    }
    println!("fitted weights {:.2?}", values(&descent.weights)?);
    println!("true weights   {:.2?}", DATA_B.coefficients);

    let x = values(&data.x)?;
    Figure::new("A cubic fitted to Data B")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, &x, &values(&data.y)?))
        .with(Series::line(
            Role::Truth,
            &x,
            &values(&DATA_B.truth(&data.x)?)?,
        ))
        .with(Series::line(
            Role::Fit(3),
            &x,
            &values(&features.matmul(&descent.weights)?)?,
        ))
        .save("example_02_fit")
}
