use anyhow::Result;
use polyreg::{DATA_A, Recipe, values};

use crate::page_says;

#[path = "../02_fit_cubic.rs"]
mod lesson;

#[test]
fn the_autograd_loop_agrees_with_pytorch() -> Result<()> {
    let data = Recipe {
        sigma: 0.0,
        ..DATA_A
    }
    .sample(0)?;
    let (_, losses) = lesson::train(&lesson::features(&data.x, 3)?, &data.y, 0.001, 2500)?;
    assert!((losses[0] - 63.5461041516).abs() < 1e-9);
    assert!((losses[2499] - 0.0864466098198).abs() < 1e-9);
    Ok(())
}

#[test]
fn the_loss_falls_to_the_noise_unless_the_rate_is_too_large() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let features = lesson::features(&data.x, 3)?;
    let (weights, losses) = lesson::train(&features, &data.y, 0.001, 2500)?;
    assert!(losses.is_sorted_by(|a, b| a > b));
    page_says(
        "02_fit_cubic",
        &format!("starts at {:.2} and ends at {:.2}", losses[0], losses[2499]),
    );
    page_says(
        "02_fit_cubic",
        &format!("comes out as {:.2}", values(&weights)?[0]),
    );

    let best = polyreg::least_squares(&features, &data.y)?;
    let floor = polyreg::mse(&features.matmul(&best)?, &data.y)?;
    page_says("02_fit_cubic", &format!("settle at {floor:.2}"));
    page_says(
        "02_fit_cubic",
        &format!("stops at {:.2}", values(&best)?[0]),
    );

    let after_fifty = |rate| lesson::train(&features, &data.y, rate, 50).map(|run| run.1[49]);
    assert!(after_fifty(0.01)? < losses[0] && after_fifty(0.03)? > losses[0]);
    Ok(())
}
