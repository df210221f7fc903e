//! The illustrations of lesson 09.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{
    DATA_A, Dataset, Recipe, Scaler, column, curvatures, evaluate, gradient_descent_from, linspace,
    mse, powers, values, with_ones,
};

/// Solves the normal equations of these features and y. `None` means a singular system.
type Fit<'a> = &'a dyn Fn(&Tensor, &Tensor) -> Result<Option<Tensor>>;
type Plot = fn(&Dataset, &Tensor, &[Vec<f64>]) -> Result<Figure>;

/// Six points with no pattern. `height` is the y of the third.
pub fn six_points(height: f64) -> Result<Dataset> {
    Ok(Dataset {
        x: column(&[-2.0, -1.3, -0.4, 0.5, 1.2, 2.0])?,
        y: column(&[9.0, 4.0, height, 5.0, 1.0, 3.0])?,
    })
}

/// Prints the loss of a fit to the six points, or that there is no single fit.
pub fn print_loss(data: &Dataset, degree: usize, weights: Option<&Tensor>) -> Result<()> {
    match weights {
        Some(weights) => {
            let loss = mse(&powers(&data.x, degree)?.matmul(weights)?, &data.y)?;
            println!("six points, degree {degree}: loss {loss:.4}");
        }
        None => println!("six points, degree {degree}: singular"),
    }
    Ok(())
}

/// Draws four cubics that fit three distinct x equally well. `spare` is w₃ of the last one.
pub fn too_few_distinct_x(fit: Fit, plot: Plot, spare: f64) -> Result<()> {
    let data = Dataset {
        x: column(&[-1.0, -1.0, 0.0, 0.0, 2.0, 2.0])?,
        y: column(&[6.0, 8.0, 3.0, 5.0, 4.0, 6.0])?,
    };
    match fit(&powers(&data.x, 3)?, &data.y)? {
        Some(weights) => println!("three distinct x, degree 3: {:?}", values(&weights)?),
        None => println!("three distinct x, degree 3: singular"),
    }
    let w = values(&fit(&powers(&data.x, 2)?, &data.y)?.context("singular")?)?;
    let mut cubics = Vec::new();
    for c in [-2.0, 0.0, 1.0, spare] {
        // The best parabola plus c·(x + 1)·x·(x − 2), which is zero at every x of the data.
        let cubic = vec![w[0], w[1] - 2.0 * c, w[2] - c, c];
        let loss = mse(&evaluate(&cubic, &data.x)?, &data.y)?;
        println!("  {cubic:5.2?} has loss {loss:.4}");
        cubics.push(cubic);
    }
    let mut figure = plot(&data, &linspace(-1.4, 2.3, 90)?, &cubics)?;
    figure.title = "Three distinct x: all these cubics have the least loss".into();
    let curves = figure.series.iter_mut().filter(|s| s.role == Role::Fit(3));
    for (curve, cubic) in curves.zip(&cubics) {
        curve.label = format!("w₃ = {}", cubic[3]);
    }
    figure.save("09_singular")
}

/// Draws how many multiplications the exact fit and gradient descent need at each degree.
pub fn against_descent(fit: Fit) -> Result<()> {
    let degrees: Vec<f64> = (1..=6).map(f64::from).collect();
    let mut figure = Figure::new("Descent needs much more work as the degree grows")
        .x_label("degree")
        .y_label("multiplications")
        .log_y();
    for (n, (red, green, blue)) in [(20, (0, 114, 178)), (200, (213, 94, 0))] {
        let (mut descent, mut exact) = (Vec::new(), Vec::new());
        for degree in 1..=degrees.len() {
            let (p, epochs) = (degree + 1, epochs_needed(fit, n, degree)?);
            println!("{n} points, degree {degree}: descent needs {epochs} epochs");
            descent.push((2 * n * p * epochs) as f64);
            exact.push((n * p * (p + 1) + p * p * p / 3) as f64);
        }
        let line = |name, work: &[f64]| {
            let line = Series::line(Role::numbered(name, n), &degrees, work);
            line.with_dots().colour(red, green, blue)
        };
        figure = figure
            .with(line("descent, n =", &descent).dashed())
            .with(line("exact, n =", &exact));
    }
    figure.save("09_work")
}

/// How long descent takes to come within a millionth of the least loss, on standardised powers of
/// Data A and at half its largest stable rate.
fn epochs_needed(fit: Fit, n: usize, degree: usize) -> Result<usize> {
    const EPOCHS_AT_A_TIME: usize = 200;
    let data = Recipe { n, ..DATA_A }.sample(42)?;
    let columns = powers(&data.x, degree)?.narrow(1, 1, degree)?;
    let features = with_ones(&Scaler::fit(&columns)?.apply(&columns)?)?;
    let best = fit(&features, &data.y)?.context("singular")?;
    let goal = mse(&features.matmul(&best)?, &data.y)? + 1e-6;
    let (rate, mut weights) = (1.0 / curvatures(&features)?[0], best.zeros_like()?);
    for done in (0..200_000).step_by(EPOCHS_AT_A_TIME) {
        let descent = gradient_descent_from(&weights, &features, &data.y, rate, EPOCHS_AT_A_TIME)?;
        if let Some(epoch) = descent.losses.iter().position(|&loss| loss < goal) {
            return Ok(done + epoch);
        }
        weights = descent.weights;
    }
    anyhow::bail!("descent has not converged at degree {degree}")
}
