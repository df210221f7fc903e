//! Lesson 06: the learning rate has a limit. Read `exercises/06_learning_rate.md` first.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l06_learning_rate::illustrations;
use polyreg::{DATA_A, gradient_descent, powers, symmetric_eigen, values};

/// For each rate, in order, the last loss that `gradient_descent` records in `epochs` epochs from
/// zero weights. A descent ends early at a loss that is not finite. Return that loss unchanged.
///
/// `epochs` is at least 1.
pub fn sweep(features: &Tensor, y: &Tensor, rates: &[f64], epochs: usize) -> Result<Vec<f64>> {
    todo!("step `sweep`: run a separate descent for each rate")
}

/// The `(p, p)` Hessian of the mean squared error, for the `(n, p)` matrix `features`.
pub fn hessian(features: &Tensor) -> Result<Tensor> {
    todo!("step `hessian`: multiply the transposed features by the features, and then by 2/n")
}

/// The rate below which descent converges, and above which it diverges, on a loss with this
/// `(p, p)` Hessian.
pub fn largest_stable_rate(hessian: &Tensor) -> Result<f64> {
    todo!("step `largest_stable_rate`: find the largest eigenvalue, and compute the limit from it")
}

/// The losses against their rates, as a line with `Role::TrainingError`, and a vertical line at
/// `limit` with `Role::named("limit")`. The rates are in rising order. Make both axes logarithmic,
/// and label them.
pub fn plot(rates: &[f64], losses: &[f64], limit: f64) -> Result<Figure> {
    todo!("step `plot`: draw one curve and one vertical line, on logarithmic axes")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/06_learning_rate/illustrations.rs`.

fn main() -> Result<()> {
    let share = slider("share", 0.55..=1.05, 0.96);
    let epochs = slider("epochs", 2..=100, 20);
    let reach = slider("reach", 2.5..=4.0, 2.5);

    let mut recipe = DATA_A;
    (recipe.start, recipe.end) = (-reach, reach);
    let data = recipe.sample(42)?;
    let features = powers(&data.x, 3)?;
    let rates: Vec<f64> = (0..=270)
        .map(|i| 1e-4 * 10f64.powf(f64::from(i) / 100.0))
        .collect();
    let losses = sweep(&features, &data.y, &rates, epochs)?;
    let limit = largest_stable_rate(&hessian(&features)?)?;
    println!("the largest stable rate is {limit:.5}");
    plot(&rates, &losses, limit)?
        .y_range(1.0, 1000.0)
        .save("06_sweep")?;
    illustrations::four_rates(&features, &data.y, limit, share)
}
