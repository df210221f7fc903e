//! Lesson 03: a line against a cubic. Read `exercises/03_linear_vs_cubic.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{DATA_A, Dataset, Recipe, gradient_descent, mse, powers, values};

/// The `(degree + 1, 1)` weights that gradient descent reaches on `data`, from zero weights.
pub fn fit(data: &Dataset, degree: usize, rate: f64, epochs: usize) -> Result<Tensor> {
    todo!("step `fit`: build the features of this degree, and run gradient descent")
}

/// The `(n, 1)` values at `x` of the polynomial with these `(p, 1)` weights, for any `p`.
pub fn predict(weights: &Tensor, x: &Tensor) -> Result<Tensor> {
    todo!("step `predict`: the number of weights tells you the degree")
}

/// Fits a line and a cubic separately to `train`, and returns their mean squared errors on
/// `test`: first the line's, then the cubic's.
pub fn compare(train: &Dataset, test: &Dataset, rate: f64, epochs: usize) -> Result<(f64, f64)> {
    todo!("step `compare`: fit to one data set, and measure the errors on the other")
}

/// The data as points with `Role::Data`, and three lines: `Role::Truth`, `Role::Fit(1)` and
/// `Role::Fit(3)`. Label both axes.
///
/// Every slice has one number for each `x`, and `x` comes in no particular order. Draw each line
/// from left to right.
pub fn plot(x: &[f64], y: &[f64], truth: &[f64], line: &[f64], cubic: &[f64]) -> Result<Figure> {
    todo!("step `plot`: sort the rows by x, then draw four series")
}

// The steps end here. `main` runs them, and you may change it as you like.

fn main() -> Result<()> {
    let rate = slider("rate", 1e-4..=0.02, 0.01);
    let epochs = slider("epochs", 1..=5000, 800);
    let sigma = slider("noise", 0.0..=6.0, DATA_A.sigma);

    let recipe = Recipe { sigma, ..DATA_A };
    let (train, test) = (recipe.sample(42)?, recipe.sample(43)?);
    let line = predict(&fit(&train, 1, rate, epochs)?, &train.x)?;
    let cubic = predict(&fit(&train, 3, rate, epochs)?, &train.x)?;
    let slow_line = predict(&fit(&train, 1, 0.001, epochs)?, &train.x)?;
    let (line_error, cubic_error) = compare(&train, &test, rate, epochs)?;

    let (line_loss, cubic_loss) = (mse(&line, &train.y)?, mse(&cubic, &train.y)?);
    println!("                     training   test");
    println!("line at rate 0.001   {:8.2}", mse(&slow_line, &train.y)?);
    println!("line                 {line_loss:8.2} {line_error:6.2}");
    println!("cubic                {cubic_loss:8.2} {cubic_error:6.2}");

    let (x, y) = (values(&train.x)?, values(&train.y)?);
    let truth = values(&DATA_A.truth(&train.x)?)?;
    plot(&x, &y, &truth, &values(&line)?, &values(&cubic)?)?.save("03_line_and_cubic")
}
