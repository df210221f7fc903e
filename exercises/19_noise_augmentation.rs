//! Lesson 19: noise as a penalty. Read `exercises/19_noise_augmentation.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l19_noise_augmentation::illustrations::{self, sample};
use polyreg::{Dataset, Rng, least_squares, matrix, mse, normal, powers, ridge, rng, values};

/// Makes `copies` noisy copies of `data`, one whole copy under another. The result's `x` is the
/// `(copies · n, degree + 1)` feature matrix. Its `y` is `data.y` repeated, without noise.
///
/// First add to each x `on_x` times a standard normal number from `x_rng`, from the top row down.
/// Then take the powers. Then add to each feature except the ones `on_features` times a standard
/// normal number from `feature_rng`. Draw these row by row, `degree` numbers for each row.
pub fn augment(
    data: &Dataset,
    degree: usize,
    copies: usize,
    on_x: f64,
    on_features: f64,
    x_rng: &mut Rng,
    feature_rng: &mut Rng,
) -> Result<Dataset> {
    todo!("step `augment`: repeat the rows, add noise to x, take the powers, add noise to them")
}

/// The MSE of the `(d + 1, 1)` weights, averaged over all possible noise on `features`. The noise
/// has the standard deviation `s`, and is added to every column except column 0, which holds the
/// ones. Use the formula, which needs no random numbers.
pub fn expected_loss(features: &Tensor, y: &Tensor, weights: &Tensor, s: f64) -> Result<f64> {
    todo!("step `expected_loss`: compute the loss without noise, and add the term for the noise")
}

/// Stacks 2d shifted copies of the `(n, d + 1)` matrix `features`. On these copies, the MSE of any
/// weights is exactly their `expected_loss`. The result's `y` is `y` repeated for each copy.
///
/// The first copy has s√d added to column 1, and the second has s√d subtracted from column 1. The
/// next two copies do the same to column 2, and so on.
pub fn shifted_copies(features: &Tensor, y: &Tensor, s: f64) -> Result<Dataset> {
    todo!("step `shifted_copies`: make two copies for each column except the ones")
}

/// Draws two lists of distances against the number of copies, as lines with
/// `Role::named("noise on x")` and `Role::named("noise on the features")`. Make both axes
/// logarithmic, and label them.
pub fn plot(copies: &[usize], on_x: &[f64], on_features: &[f64]) -> Result<Figure> {
    todo!("step `plot`: convert the counts to f64, and draw two lines")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/19_noise_augmentation/illustrations.rs`.

fn main() -> Result<()> {
    let s = slider("noise", 0.05..=0.5, 0.2);
    let degree = slider("degree", 1..=9, 9);
    let drawn = slider("copies", 1..=256, 256);

    let (few, many) = (sample(12, 42)?, sample(150, 43)?);
    let (features, grid) = (powers(&few.x, degree)?, powers(&many.x, degree)?);
    let penalised = ridge(&features, &few.y, s * s)?;

    let shifted = shifted_copies(&features, &few.y, s)?;
    let by_formula = expected_loss(&features, &few.y, &penalised, s)?;
    let on_shifted = mse(&shifted.x.matmul(&penalised)?, &shifted.y)?;
    println!("Ridge's expected loss: {by_formula:.6}. On the shifted copies: {on_shifted:.6}");
    let fitted = grid.matmul(&least_squares(&shifted.x, &shifted.y)?)?;
    let gap = mse(&fitted, &grid.matmul(&penalised)?)?.sqrt();
    println!("Distance from the ridge curve, with the shifted copies: {gap:.6}");

    // The weights of a fit to noisy copies, with no penalty.
    let noisy_fit = |copies: usize, on_x: f64, on_features: f64| {
        let (x_rng, feature_rng) = (&mut rng(1), &mut rng(2));
        let noisy = augment(&few, degree, copies, on_x, on_features, x_rng, feature_rng)?;
        least_squares(&noisy.x, &noisy.y)
    };
    illustrations::distance_from_ridge(&noisy_fit, plot, &grid, &penalised, s)?;
    illustrations::kinds_of_noise(&noisy_fit, &few, &many, &penalised, drawn, s)
}
