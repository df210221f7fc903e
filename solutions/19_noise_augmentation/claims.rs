use anyhow::Result;
use candle_core::Tensor;
use lessons::l19_noise_augmentation::illustrations;
use polyreg::{Dataset, add_noise, least_squares, mse, normal, powers, ridge, rng};

use crate::page_says;

#[path = "../19_noise_augmentation.rs"]
mod lesson;
use illustrations::sample;

// The defaults of the sliders `degree` and `noise`.
const DEGREE: usize = 9;
const S: f64 = 0.2;

const PAGE: &str = "19_noise_augmentation";

/// The weights of a fit to noisy copies of `data`, as `main` makes it.
fn noisy_fit(
    data: &Dataset,
    degree: usize,
    copies: usize,
    on_x: f64,
    on_features: f64,
) -> Result<Tensor> {
    let (x_rng, feature_rng) = (&mut rng(1), &mut rng(2));
    let noisy = lesson::augment(data, degree, copies, on_x, on_features, x_rng, feature_rng)?;
    least_squares(&noisy.x, &noisy.y)
}

fn curve(weights: &Tensor) -> Result<Tensor> {
    Ok(powers(&sample(150, 43)?.x, weights.dim(0)? - 1)?.matmul(weights)?)
}

fn distance(a: &Tensor, b: &Tensor) -> Result<f64> {
    Ok(mse(&curve(a)?, &curve(b)?)?.sqrt())
}

#[test]
fn the_expected_loss_holds_for_any_weights() -> Result<()> {
    let data = sample(12, 42)?;
    let features = powers(&data.x, DEGREE)?;
    let shifted = lesson::shifted_copies(&features, &data.y, S)?;
    page_says(
        PAGE,
        &format!("The {} shifted copies", shifted.y.dim(0)? / 12),
    );
    let noisy = lesson::augment(&data, DEGREE, 500, 0.0, S, &mut rng(1), &mut rng(2))?;
    for seed in 0..10 {
        let weights = (normal(&mut rng(seed), DEGREE + 1, 1)? * 20.0)?;
        let expected = lesson::expected_loss(&features, &data.y, &weights, S)?;
        assert!((mse(&shifted.x.matmul(&weights)?, &shifted.y)? / expected - 1.0).abs() < 1e-12);
        assert!((mse(&noisy.x.matmul(&weights)?, &noisy.y)? / expected - 1.0).abs() < 0.06);
    }
    let penalised = ridge(&features, &data.y, S * S)?;
    assert!(distance(&least_squares(&shifted.x, &shifted.y)?, &penalised)? < 1e-11);
    Ok(())
}

#[test]
fn noise_on_the_features_is_ridge_and_noise_on_x_is_not() -> Result<()> {
    for seed in 42..48 {
        let data = sample(12, seed)?;
        let features = powers(&data.x, DEGREE)?;
        let twin = ridge(&features, &data.y, S * S)?;
        let (on_x, on_features) = (
            noisy_fit(&data, DEGREE, 256, S, 0.0)?,
            noisy_fit(&data, DEGREE, 256, 0.0, S)?,
        );
        let (far, near) = (distance(&on_x, &twin)?, distance(&on_features, &twin)?);
        assert!(near < 0.1, "seed {seed}: {near}");
        for k in -40..=10 {
            let other = ridge(&features, &data.y, 10f64.powf(f64::from(k) / 5.0))?;
            assert!(distance(&on_x, &other)? > 0.4, "seed {seed}");
        }
        if seed == 42 {
            let error = |weights: &Tensor| mse(&curve(weights)?, &sample(150, 43)?.y);
            let plain = error(&least_squares(&features, &data.y)?)?;
            page_says(PAGE, &format!("λ = {:.2}", S * S));
            page_says(
                PAGE,
                &format!("from {plain:.2} to {:.2}", error(&on_features)?),
            );
            page_says(PAGE, &format!("Noise on x gives {:.2}", error(&on_x)?));
            let both = error(&noisy_fit(&data, DEGREE, 256, S, S)?)?;
            page_says(PAGE, &format!("even flatter, and its error is {both:.2}"));
            assert!(error(&on_features)? < plain.min(both).min(error(&on_x)?));
            page_says(PAGE, &format!("shrinks to {near:.2} at 256"));
            page_says(PAGE, &format!("stays at {far:.2}"));
        }
    }
    Ok(())
}

#[test]
fn noise_on_x_is_ridge_for_a_line_and_noise_on_y_is_no_penalty() -> Result<()> {
    let data = sample(12, 42)?;
    let noisy = lesson::augment(&data, 1, 1000, S, 0.0, &mut rng(1), &mut rng(2))?;
    let (line, fit) = (powers(&data.x, 1)?, least_squares(&noisy.x, &noisy.y)?);
    let from = |lambda| distance(&fit, &ridge(&line, &data.y, lambda)?);
    assert!(from(S * S)? < 0.2 * from(0.0)?);

    let features = powers(&data.x, DEGREE)?;
    let shaken = add_noise(&data.y.repeat((256, 1))?, S, &mut rng(1))?;
    let fit = least_squares(&features.repeat((256, 1))?, &shaken)?;
    assert!(distance(&fit, &least_squares(&features, &data.y)?)? < 0.05);
    Ok(())
}

#[test]
fn a_stronger_penalty_than_that_of_the_noise_underfits() -> Result<()> {
    let (data, held_out) = (sample(12, 42)?, sample(150, 43)?);
    let features = powers(&data.x, DEGREE)?;
    let error = |lambda| mse(&curve(&ridge(&features, &data.y, lambda)?)?, &held_out.y);
    let errors = [1.0, 1.5, 2.0, 4.0, 10.0].map(|factor| error(factor * S * S).unwrap());
    assert!(errors.is_sorted(), "{errors:?}");
    Ok(())
}

#[test]
fn the_noise_sets_lambda_and_the_copies_only_the_luck() -> Result<()> {
    let data = sample(12, 42)?;
    let from = |copies, s, lambda| {
        let twin = ridge(&powers(&data.x, DEGREE)?, &data.y, lambda)?;
        distance(&noisy_fit(&data, DEGREE, copies, 0.0, s)?, &twin)
    };
    for other in [0.04, 0.08, 0.32] {
        assert!(from(256, 2.0 * S, 0.16)? < from(256, 2.0 * S, other)? / 2.0);
    }
    assert!(from(1, S, S * S)? > 10.0 * from(256, S, S * S)?);
    Ok(())
}
