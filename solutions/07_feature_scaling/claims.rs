use anyhow::Result;
use candle_core::Tensor;
use polyreg::{
    DATA_A, Recipe, curvatures, gradient_descent, least_squares, linspace, powers, values,
};

use crate::page_says;

#[path = "../07_feature_scaling.rs"]
mod lesson;

const PAGE: &str = "07_feature_scaling";

fn scaled(features: &Tensor) -> Result<Tensor> {
    Ok(lesson::standardise(features, features)?.0)
}

fn distance(a: &Tensor, b: &Tensor) -> Result<f64> {
    Ok((a - b)?.sqr()?.sum_all()?.sqrt()?.to_scalar()?)
}

fn condition(features: &Tensor) -> Result<f64> {
    let curvatures = curvatures(features)?;
    Ok((curvatures[0] / curvatures[curvatures.len() - 1]).sqrt())
}

#[test]
fn scaling_makes_the_bowl_of_a_line_round() -> Result<()> {
    let line = Recipe {
        coefficients: &[5.0, 1.0],
        start: 0.0,
        end: 4.0,
        n: 40,
        sigma: 0.5,
    };
    for seed in 0..20 {
        let data = line.sample(seed)?;
        let raw = powers(&data.x, 1)?;
        let round = scaled(&raw)?;
        let left = |features, rate, epochs| {
            let reached = gradient_descent(features, &data.y, rate, epochs)?.weights;
            distance(&reached, &least_squares(features, &data.y)?)
        };
        assert!(left(&raw, 0.15, 20)? > 0.5 && left(&round, 0.15, 20)? < 0.01);
        assert!(left(&raw, 0.5, 20)? > 1e6 && left(&round, 0.5, 1)? < 1e-12);
    }
    Ok(())
}

#[test]
fn the_best_cubic_is_the_same_and_is_reached_sooner() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let raw = powers(&data.x, 3)?;
    page_says(PAGE, &format!("reaches {:.1}", values(&raw.max_all()?)?[0]));
    let (round, scaler) = (scaled(&raw)?, lesson::fit_scaler(&raw.narrow(1, 1, 3)?)?);
    let best = least_squares(&raw, &data.y)?;
    let same = lesson::unscale(&least_squares(&round, &data.y)?, &scaler)?;
    assert!(distance(&same, &best)? < 1e-12);

    let descend =
        |features| gradient_descent(features, &data.y, 1.0 / curvatures(features)?[0], 100);
    page_says(
        PAGE,
        &format!("only to {:.2}", values(&descend(&raw)?.weights)?[0]),
    );
    for weights in [best, lesson::unscale(&descend(&round)?.weights, &scaler)?] {
        page_says(
            PAGE,
            &format!(
                "intercept of {:.2}, which is the best",
                values(&weights)?[0]
            ),
        );
    }
    for degree in [1, 3, 7, 15] {
        let features = scaled(&powers(&data.x, degree)?)?;
        assert!(!gradient_descent(&features, &data.y, 0.0005, 1000)?.diverged());
    }
    Ok(())
}

#[test]
fn scaling_before_the_powers_can_matter_more_than_after() -> Result<()> {
    let x = linspace(0.5, 2.0, 150)?;
    let before = powers(&scaled(&powers(&x, 1)?)?.narrow(1, 1, 1)?, 7)?;
    let after = condition(&scaled(&powers(&x, 7)?)?)?;
    page_says(PAGE, &format!("condition number of {after:.1e}"));
    page_says(
        PAGE,
        &format!("taking powers gives {:.0}", condition(&before)?),
    );
    page_says(
        PAGE,
        &format!(
            "before and after gives {:.0}",
            condition(&scaled(&before)?)?
        ),
    );
    Ok(())
}

#[test]
fn new_rows_need_the_scaler_of_the_training_rows() -> Result<()> {
    let line = Recipe {
        coefficients: &[5.0, 1.0],
        start: 0.0,
        end: 4.0,
        n: 40,
        sigma: 0.5,
    };
    let data = line.sample(42)?;
    let (raw, new) = (powers(&data.x, 1)?, powers(&linspace(3.0, 4.0, 10)?, 1)?);
    let (train, by_training) = lesson::standardise(&raw, &new)?;
    let weights = least_squares(&train, &data.y)?;
    let right = new.matmul(&least_squares(&raw, &data.y)?)?;
    assert!(distance(&by_training.matmul(&weights)?, &right)? < 1e-12);
    let by_all = lesson::standardise(&Tensor::cat(&[&raw, &new], 0)?, &new)?.1;
    for wrong in [scaled(&new)?, by_all, new] {
        assert!(distance(&wrong.matmul(&weights)?, &right)? > 0.5);
    }

    let centred = powers(&(data.x - 2.0)?, 1)?;
    assert!(condition(&centred)? < 1.2 && condition(&raw)? > 4.0);
    Ok(())
}

#[test]
fn scaling_raises_the_limit_of_degree_5() -> Result<()> {
    let raw = powers(&DATA_A.sample(42)?.x, 5)?;
    let (before, after) = (
        2.0 / curvatures(&raw)?[0],
        2.0 / curvatures(&scaled(&raw)?)?[0],
    );
    assert!(after > 300.0 * before);
    page_says(PAGE, &format!("from about {before:.3} to about {after:.2}"));
    Ok(())
}
