//! The illustrations of lesson 06.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{gradient_descent, values};

/// Draws four descents. Their rates are fractions of `limit`, and `share` is the third fraction.
pub fn four_rates(features: &Tensor, y: &Tensor, limit: f64, share: f64) -> Result<()> {
    let shares = [
        ("too small", 0.02),
        ("right", 0.5),
        ("oscillating", share),
        ("diverging", 1.02),
    ];
    let mut by_loss = Figure::new("Four rates: the loss")
        .x_label("epoch")
        .y_label("mean squared error")
        .log_y()
        .y_range(1.0, 1000.0);
    let mut by_weight = Figure::new("Four rates: the weight of x³")
        .x_label("epoch")
        .y_label("w₃");
    let epochs: Vec<f64> = (0..100).map(f64::from).collect();
    for (name, share) in shares {
        let rate = share * limit;
        let label = format!("{name}: {} × limit", (share * 1000.0).round() / 1000.0);
        let losses = gradient_descent(features, y, rate, epochs.len())?.losses;
        println!("{label}: last loss {:.2}", losses[losses.len() - 1]);
        let curve = Series::line(Role::named(name), &epochs[..losses.len()], &losses);
        by_loss = by_loss.with(curve.label(&label));

        let after = |epochs| Ok(values(&gradient_descent(features, y, rate, epochs)?.weights)?[3]);
        let path: Vec<f64> = (0..=20).map(after).collect::<Result<_>>()?;
        let curve = Series::line(Role::named(name), &epochs[..path.len()], &path);
        by_weight = by_weight.with(curve.with_dots().label(label));
    }
    by_loss.save("06_losses")?;
    by_weight.save("06_weight")
}
