//! Lesson 13: the three parts of a test error. Read `exercises/13_bias_variance.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l13_bias_variance::illustrations;
use polyreg::{DATA_C, Dataset, Polynomial, Recipe, mse, values};

/// Fits this degree exactly to each of the m `samples`, and evaluates every fit at the `(n, 1)`
/// tensor `x`. Returns an `(n, m)` matrix: a row for each x, and a column for each fit, in order.
pub fn many_fits(samples: &[Dataset], degree: usize, x: &Tensor) -> Result<Tensor> {
    todo!("step `many_fits`: make one column of predictions for each sample")
}

/// How much the fits differ from each other. Each row of the `(n, m)` matrix `predictions` holds
/// the m fits at one x. Takes each row's variance, dividing by m, and returns the mean of these n
/// variances.
pub fn variance(predictions: &Tensor) -> Result<f64> {
    todo!("step `variance`: compare each prediction with the average fit at its x")
}

/// `(bias², test error)` of the `(n, m)` matrix `predictions`. At the same n points, the `(n, 1)`
/// tensors `truth` and `y` hold the true curve and noisy observations of it.
///
/// Bias² is the mean squared distance from the average fit to the true curve. The test error is
/// each single fit's mean squared error on the observations, averaged over the fits.
pub fn bias_and_error(predictions: &Tensor, truth: &Tensor, y: &Tensor) -> Result<(f64, f64)> {
    todo!("step `bias_and_error`: compare the average fit with truth, and each fit with y")
}

/// Over the degrees, on linear axes, three lines: `Role::named("bias squared")`,
/// `Role::named("variance")`, and `Role::named("sum")` for bias² + variance + σ², where `sigma` is
/// the standard deviation of the noise. Label both axes.
pub fn plot(
    degrees: &[usize],
    bias_squared: &[f64],
    variance: &[f64],
    sigma: f64,
) -> Result<Figure> {
    todo!("step `plot`: add up the three parts for each degree, then draw three lines")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/13_bias_variance/illustrations.rs`.

fn main() -> Result<()> {
    let shown = slider("degree", 1..=15, 15);
    let n = slider("points", 16..=60, 20);
    let sigma = slider("noise", 0.05..=0.6, DATA_C.sigma);

    let recipe = Recipe { n, sigma, ..DATA_C };
    let samples = (0..100).map(|seed| recipe.sample(seed));
    let samples = samples.collect::<Result<Vec<_>>>()?;
    let test = Recipe { n: 1000, ..recipe }.sample(1000)?;
    let (truth, noise) = (DATA_C.truth(&test.x)?, sigma * sigma);

    println!("degree   bias²  variance   noise     sum  test error");
    let degrees: Vec<usize> = (1..=15).collect();
    let (mut biases, mut variances, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for &degree in &degrees {
        let predictions = many_fits(&samples, degree, &test.x)?;
        let (bias, error) = bias_and_error(&predictions, &truth, &test.y)?;
        let spread = variance(&predictions)?;
        let sum = bias + spread + noise;
        println!("{degree:6} {bias:7.3} {spread:9.3} {noise:7.3} {sum:7.3} {error:11.3}");
        biases.push(bias);
        variances.push(spread);
        errors.push(error);
    }
    illustrations::bias_and_variance(many_fits, &samples, shown)?;
    let figure = plot(&degrees, &biases, &variances, sigma)?;
    illustrations::save_parts(figure, &degrees, &errors, noise)
}
