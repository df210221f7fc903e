//! Lesson 01, worked on Data B with `polyreg`.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{add_noise, evaluate, linspace, mse, rng, values};

fn main() -> Result<()> {
    // y = 2 + 0.5x − x² + 0.4x³
    let x = linspace(-3.0, 3.0, 120)?;
    let truth = evaluate(&[2.0, 0.5, -1.0, 0.4], &x)?;
    let y = add_noise(&truth, 2.0, &mut rng(42))?;
    println!("x has shape {:?}, and y has shape {:?}", x.dims(), y.dims());
    println!(
        "The noise has deviation {:.3}; we asked for 2.",
        mse(&truth, &y)?.sqrt()
    );

    let x = values(&x)?;
    Figure::new("Data B")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, &x, &values(&y)?))
        .with(Series::line(Role::Truth, &x, &values(&truth)?))
        .save("example_01_data")
}
