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
    // Step: raise each weight in turn, and see how the loss changes
    let loss = |weights: &[f64]| mse(&features.matmul(&column(weights)?)?, y);
    let weights = values(weights)?;
    let before = loss(&weights)?;
    let mut slopes = Vec::new();
    for j in 0..weights.len() {
        let mut nudged = weights.clone();
        nudged[j] += h;
        slopes.push((loss(&nudged)? - before) / h);
    }
    column(&slopes)
}

/// The exact `(p, 1)` gradient of the mean squared error at `weights`, from the page's formula.
pub fn gradient(features: &Tensor, y: &Tensor, weights: &Tensor) -> Result<Tensor> {
    // Step: multiply the transposed features by Xw − y, and then by 2/n
    let n = features.dim(0)? as f64;
    let differences = (features.matmul(weights)? - y)?;
    Ok((features.t()?.matmul(&differences)? * (2.0 / n))?)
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
    // Step: in each epoch, record the loss and make one simultaneous update
    let mut weights = start.clone();
    let mut losses = Vec::new();
    for _ in 0..epochs {
        losses.push(mse(&features.matmul(&weights)?, y)?);
        let slopes = gradient(features, y, &weights)?;
        weights = (&weights - (slopes * rate)?)?;
    }
    Ok((weights, losses))
}

/// Three `(p, 1)` gradients as three series of bars, with `Role::named("by hand")`,
/// `Role::named("autograd")` and `Role::named("finite difference")`. Label both axes.
pub fn plot(by_hand: &Tensor, autograd: &Tensor, measured: &Tensor) -> Result<Figure> {
    // Step: draw one series of bars for each gradient
    Ok(Figure::new("Three ways to compute the same gradient")
        .x_label("weight")
        .y_label("slope of the loss")
        .with(Series::bars(Role::named("by hand"), &values(by_hand)?))
        .with(Series::bars(Role::named("autograd"), &values(autograd)?))
        .with(Series::bars(
            Role::named("finite difference"),
            &values(measured)?,
        )))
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
