use anyhow::Result;
use polyreg::{DATA_A, DATA_B, Polynomial, Recipe, gradient_descent, mse, values};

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
        &format!("But the intercept is {:.2}", values(&weights)?[0]),
    );

    let best = polyreg::least_squares(&features, &data.y)?;
    let floor = polyreg::mse(&features.matmul(&best)?, &data.y)?;
    page_says("02_fit_cubic", &format!("loss below {floor:.2}"));
    page_says(
        "02_fit_cubic",
        &format!("for these points is {:.2}", values(&best)?[0]),
    );

    let after_fifty = |rate| lesson::train(&features, &data.y, rate, 50).map(|run| run.1[49]);
    assert!(after_fifty(0.01)? < losses[0] && after_fifty(0.03)? > losses[0]);
    Ok(())
}

#[test]
fn the_constant_is_slow_but_a_larger_rate_gets_it_there() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let features = lesson::features(&data.x, 3)?;
    let after = |rate, epochs| values(&lesson::train(&features, &data.y, rate, epochs)?.0);
    let early = after(0.001, 100)?;
    page_says("02_fit_cubic", &format!("already at −{:.2}", -early[3]));
    page_says("02_fit_cubic", &format!("only reached {:.2}", early[0]));
    page_says(
        "02_fit_cubic",
        &format!("leads to {:.2}", after(0.01, 800)?[0]),
    );
    let first = values(&features.matmul(&polyreg::column(&after(0.001, 1)?)?)?)?;
    assert!(first[0].abs().min(first[149].abs()) > 10.0 * first[75].abs());
    Ok(())
}

#[test]
fn the_best_cubic_beats_the_truth_only_on_its_own_points() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let (truth, best) = (
        DATA_A.truth(&data.x)?,
        Polynomial::fit(&data.x, &data.y, 3)?.predict(&data.x)?,
    );
    let (of_truth, of_best) = (mse(&truth, &data.y)?, mse(&best, &data.y)?);
    page_says(
        "02_fit_cubic",
        &format!("loss of {of_truth:.2}, and the best cubic has {of_best:.2}"),
    );
    let mut lead = 0.0;
    for seed in 100..200 {
        let fresh = DATA_A.sample(seed)?.y;
        lead += mse(&best, &fresh)? - mse(&truth, &fresh)?;
    }
    assert!(lead > 0.0);

    let b = DATA_B.sample(42)?;
    let last = gradient_descent(&lesson::features(&b.x, 3)?, &b.y, 0.0002, 3000)?.losses[2999];
    assert!((3.5..5.0).contains(&last), "{last}");
    Ok(())
}
