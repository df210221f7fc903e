//! A second answer to lesson 05, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, mse, values};

/// The `(p, 1)` slopes of the mean squared error at the `(p, 1)` `weights`, measured: entry j is
/// how much the loss rises when weight j alone rises by `h`, divided by `h`.
///
/// `features` is `(n, p)` and `y` is `(n, 1)`.
pub fn finite_difference(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    h: f64,
) -> Result<Tensor> {
    let (rows, targets, w) = (features.to_vec2::<f64>()?, values(y)?, values(weights)?);
    let loss = |w: &[f64]| {
        let mut total = 0.0;
        for (row, target) in rows.iter().zip(&targets).rev() {
            let miss = row.iter().zip(w).fold(*target, |left, (x, w)| left - x * w);
            total += miss * miss / rows.len() as f64;
        }
        total
    };
    let slopes: Vec<f64> = (0..w.len())
        .map(|j| {
            let mut nudged = w.clone();
            nudged[j] += h;
            (loss(&nudged) - loss(&w)) / h
        })
        .collect();
    column(&slopes)
}

/// The exact `(p, 1)` gradient of the mean squared error at `weights`, from the page's formula.
pub fn gradient(features: &Tensor, y: &Tensor, weights: &Tensor) -> Result<Tensor> {
    let w = values(weights)?;
    let rows = features.to_vec2::<f64>()?;
    let mut slopes = vec![0.0; w.len()];
    for (row, target) in rows.iter().zip(values(y)?) {
        let miss = target - row.iter().zip(&w).map(|(x, w)| x * w).sum::<f64>();
        for (slope, x) in slopes.iter_mut().zip(row) {
            *slope -= 2.0 * miss * x / rows.len() as f64;
        }
    }
    column(&slopes)
}

/// Gradient descent from the `(p, 1)` weights `start`, for `epochs` updates, with your `gradient`.
/// Each update moves all the weights at once.
///
/// Returns the `(p, 1)` weights after the last update, and the loss *before* each update.
pub fn descend(
    features: &Tensor,
    y: &Tensor,
    start: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
    let mut w = values(start)?;
    let mut history = Vec::new();
    while history.len() < epochs {
        let now = column(&w)?;
        history.push(mse(y, &features.matmul(&now)?)?);
        for (weight, slope) in w.iter_mut().zip(values(&gradient(features, y, &now)?)?) {
            *weight -= rate * slope;
        }
    }
    Ok((column(&w)?, history))
}

/// Three `(p, 1)` gradients as three series of bars, with `Role::named("by hand")`,
/// `Role::named("autograd")` and `Role::named("finite difference")`. Label both axes.
pub fn plot(by_hand: &Tensor, autograd: &Tensor, measured: &Tensor) -> Result<Figure> {
    let mut figure = Figure::new("Gradient check").y_label("dL/dw").x_label("j");
    for (name, slopes) in [
        ("finite difference", measured),
        ("autograd", autograd),
        ("by hand", by_hand),
    ] {
        figure = figure
            .with(Series::bars(Role::named(name), &values(slopes)?).label(name.to_uppercase()));
    }
    Ok(figure)
}

fn main() {}
