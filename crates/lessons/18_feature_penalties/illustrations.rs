//! The illustrations of lesson 18.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, mse, powers, ridge};

use crate::series::{curve_of, points_of};

type Fit = fn(&Tensor, &Tensor, f64, f64) -> Result<Tensor>;
type Plot = fn(&[f64], &[f64], &[f64], &[f64]) -> Result<Figure>;

pub const DEGREE: usize = 15;

/// With x in another unit, the predictions at `x` of plain ridge, of q = 1 and of q = 2.
pub fn predictions(
    fit: Fit,
    training: &Dataset,
    x: &Tensor,
    factor: f64,
    lambda: f64,
) -> Result<[Tensor; 3]> {
    let (features, y) = (powers(&(&training.x * factor)?, DEGREE)?, &training.y);
    let new_rows = powers(&(x * factor)?, DEGREE)?;
    Ok([
        new_rows.matmul(&ridge(&features, y, lambda)?)?,
        new_rows.matmul(&fit(&features, y, lambda, 1.0)?)?,
        new_rows.matmul(&fit(&features, y, lambda, 2.0)?)?,
    ])
}

/// Draws the errors on `many` of the three fits to `few`, with x multiplied by 0.01 up to 100.
pub fn errors_in_every_unit(
    fit: Fit,
    plot: Plot,
    few: &Dataset,
    many: &Dataset,
    lambda: f64,
) -> Result<()> {
    let factors: Vec<f64> = (-32..=32)
        .map(|k| 10f64.powf(f64::from(k) / 16.0))
        .collect();
    let mut errors = [Vec::new(), Vec::new(), Vec::new()];
    for &factor in &factors {
        for (list, prediction) in errors
            .iter_mut()
            .zip(predictions(fit, few, &many.x, factor, lambda)?)
        {
            list.push(mse(&prediction, &many.y)?);
        }
    }
    let [plain, l1, l2] = errors;
    println!("Validation errors:");
    for i in (0..factors.len()).step_by(16) {
        let (factor, plain, l1, l2) = (factors[i], plain[i], l1[i], l2[i]);
        println!("  x × {factor:6.2}: plain ridge {plain:5.2}, L1 {l1:.2}, L2 {l2:.2}");
    }
    plot(&factors, &plain, &l1, &l2)?.save("18_units")
}

/// Draws the fits to `few`, with x multiplied by 0.1 and by the `chosen` factor.
pub fn fits_in_two_units(
    fit: Fit,
    few: &Dataset,
    many: &Dataset,
    chosen: f64,
    lambda: f64,
) -> Result<()> {
    let curve = |name, y: &Tensor| curve_of(Role::named(name), &many.x, y);
    let [in_tenths, ..] = predictions(fit, few, &many.x, 0.1, lambda)?;
    let [plain, _, steady] = predictions(fit, few, &many.x, chosen, lambda)?;
    println!(
        "At x × {chosen}, plain ridge has {:.2}",
        mse(&plain, &many.y)?
    );
    Figure::new("The same points and the same λ, in other units")
        .x_label("x, in its original unit")
        .y_label("y")
        .y_range(-10.0, 30.0)
        .with(points_of(Role::Data, few)?)
        .with(curve("plain ridge", &plain)?.label(format!("plain ridge, x × {chosen}")))
        .with(curve("plain ridge, x × 0.1", &in_tenths)?)
        .with(curve("L2 on contributions, any unit", &steady)?)
        .save("18_fits")
}
