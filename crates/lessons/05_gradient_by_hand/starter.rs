//! Lesson 05: the gradient by hand. Read `exercises/05_gradient_by_hand.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l05_gradient_by_hand::illustrations;
use polyreg::{DATA_A, autograd_gradient, column, mse, powers, values};

/// The `(p, 1)` slopes of the mean squared error at the `(p, 1)` `weights`, by finite differences.
/// Entry j is the change in the loss when only weight j rises by `h`, divided by `h`.
///
/// `features` is `(n, p)` and `y` is `(n, 1)`.
pub fn finite_difference(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    h: f64,
) -> Result<Tensor> {
    todo!("step `finite_difference`: raise each weight in turn, and see how the loss changes")
}

/// The exact `(p, 1)` gradient of the mean squared error at `weights`, from the page's formula.
pub fn gradient(features: &Tensor, y: &Tensor, weights: &Tensor) -> Result<Tensor> {
    todo!("step `gradient`: multiply the transposed features by Xw − y, and then by 2/n")
}

/// Gradient descent from the `(p, 1)` weights `start`, for `epochs` updates, with your `gradient`.
/// Each update changes all the weights at once.
///
/// Returns the `(p, 1)` weights after the last update, and the loss *before* each update.
pub fn descend(
    features: &Tensor,
    y: &Tensor,
    start: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
    todo!("step `descend`: in each epoch, record the loss and make one simultaneous update")
}

/// Three `(p, 1)` gradients as three series of bars, with `Role::named("by hand")`,
/// `Role::named("autograd")` and `Role::named("finite difference")`. Label both axes.
pub fn plot(by_hand: &Tensor, autograd: &Tensor, measured: &Tensor) -> Result<Figure> {
    todo!("step `plot`: draw one series of bars for each gradient")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/05_gradient_by_hand/illustrations.rs`.

fn main() -> Result<()> {
    let h = slider("nudge", 1e-15..=1.0, 1e-6);
    // The weights at which the gradient is computed. You can choose any others.
    let at = [slider("intercept", 0.0..=4.5, 1.0), 1.0, 1.0, -0.8];

    let data = DATA_A.sample(42)?;
    let (features, weights) = (powers(&data.x, 3)?, column(&at)?);
    let measured = finite_difference(&features, &data.y, &weights, h)?;
    let by_hand = gradient(&features, &data.y, &weights)?;
    let autograd = autograd_gradient(&features, &data.y, &weights)?;
    println!("finite difference {:.6?}", values(&measured)?);
    println!("by hand           {:.6?}", values(&by_hand)?);
    println!("autograd          {:.6?}", values(&autograd)?);

    illustrations::along_one_weight(finite_difference, gradient, &features, &data.y, at)?;
    plot(&by_hand, &autograd, &measured)?
        .x_names(&["w₀", "w₁", "w₂", "w₃"])
        .save("05_gradients")?;
    illustrations::misprinted_update(gradient, descend, &data)
}
