//! The illustrations of lesson 04.

use anyhow::Result;
use figure::{Figure, Role, Series};

/// Draws the losses of one descent for each degree, and prints how each ended.
pub fn divergence(degrees: &[usize], curves: &[Vec<f64>], rate: f64) -> Result<()> {
    println!("Gradient descent on 150 points, rate {rate}");
    let mut figure = Figure::new("High degrees diverge: that is not overfitting")
        .x_label("epoch + 1")
        .y_label("mean squared error")
        .log_x()
        .log_y()
        .y_range(1.0, 1e8);
    for (&degree, losses) in degrees.iter().zip(curves) {
        let last = losses.last().unwrap_or(&f64::NAN);
        let outcome = match losses.iter().position(|loss| !loss.is_finite()) {
            Some(epoch) => format!("diverged, infinite at epoch {epoch}"),
            None if Some(last) > losses.first() => format!("diverging, loss {last:.0e}"),
            None => format!("loss {last:.2}"),
        };
        println!("  degree {degree:2}: {outcome}");
        let finite: Vec<f64> = losses.iter().copied().filter(|l| l.is_finite()).collect();
        let epochs: Vec<f64> = (1..=finite.len()).map(|epoch| epoch as f64).collect();
        let curve = Series::line(Role::Loss(degree), &epochs, &finite);
        figure = figure.with(curve.label(format!("degree {degree}: {outcome}")));
    }
    figure.save("04_divergence")
}
