use anyhow::Result;
use candle_core::Tensor;
use lessons::l18_feature_penalties::illustrations;
use polyreg::{DATA_A, Dataset, Recipe, Scaler, column, mse, powers, ridge, values, with_ones};

use crate::page_says;

#[path = "../18_feature_penalties.rs"]
mod lesson;
use illustrations::DEGREE;

/// The default of the slider `lambda`.
const LAMBDA: f64 = 0.1;

const PAGE: &str = "18_feature_penalties";

fn few(seed: u64) -> Result<Dataset> {
    Recipe { n: 18, ..DATA_A }.sample(seed)
}

/// The validation errors of plain ridge, of L1 and of L2.
fn errors(seed: u64, factor: f64) -> Result<[f64; 3]> {
    let many = DATA_A.sample(43)?;
    let predictions =
        illustrations::predictions(lesson::fit, &few(seed)?, &many.x, factor, LAMBDA)?;
    Ok(predictions.map(|prediction| mse(&prediction, &many.y).unwrap()))
}

#[test]
fn only_plain_ridge_depends_on_the_unit() -> Result<()> {
    let ([stiff, l1, l2], [loose, ..]) = (errors(42, 0.1)?, errors(42, 10.0)?);
    page_says(PAGE, &format!("validation error of {stiff:.2}"));
    page_says(
        PAGE,
        &format!("overfits, with a validation error of {loose:.2}"),
    );
    page_says(PAGE, &format!("{l1:.2} for L1 and {l2:.2} for L2"));
    for seed in 42..52 {
        let (small, usual) = (errors(seed, 0.01)?, errors(seed, 0.5)?);
        assert!(small[0] > 3.0 * usual[0]);
        assert!((small[1] - usual[1]).abs() < 1e-8 && (small[2] - usual[2]).abs() < 1e-8);
    }
    Ok(())
}

#[test]
fn the_fit_minimises_the_loss_plus_the_penalty() -> Result<()> {
    let data = few(42)?;
    let features = powers(&data.x, 6)?;
    for q in [1.0, 2.0] {
        let objective = |weights: &[f64]| -> Result<f64> {
            let weights = column(weights)?;
            let loss = mse(&features.matmul(&weights)?, &data.y)?;
            Ok(loss + lesson::penalty(&features, &weights, LAMBDA, q)?)
        };
        let best = values(&lesson::fit(&features, &data.y, LAMBDA, q)?)?;
        for (j, nudge) in (0..best.len()).flat_map(|j| [(j, 1e-5), (j, -1e-5)]) {
            let mut other = best.clone();
            other[j] += nudge;
            assert!(objective(&other)? > objective(&best)?);
        }
    }
    Ok(())
}

#[test]
fn l2_is_ridge_on_standardised_features_and_l1_has_the_unit_of_y() -> Result<()> {
    let data = few(42)?;
    let features = powers(&data.x, DEGREE)?;
    let curve = |scale: f64, lambda, q| -> Result<Tensor> {
        let weights = lesson::fit(&features, &(&data.y * scale)?, lambda, q)?;
        Ok((features.matmul(&weights)? / scale)?)
    };
    let raw = features.narrow(1, 1, DEGREE)?;
    let standard = with_ones(&Scaler::fit(&raw)?.apply(&raw)?)?;
    let by_ridge = standard.matmul(&ridge(&standard, &data.y, LAMBDA)?)?;
    for scale in [1.0, 10.0] {
        assert!(mse(&curve(scale, LAMBDA, 2.0)?, &by_ridge)? < 1e-18);
    }
    let lasso = curve(1.0, LAMBDA, 1.0)?;
    assert!(mse(&curve(10.0, 10.0 * LAMBDA, 1.0)?, &lasso)? < 1e-14);
    assert!(mse(&curve(10.0, LAMBDA, 1.0)?, &lasso)? > 1e-3);
    Ok(())
}

#[test]
fn no_lambda_undoes_a_change_of_unit() -> Result<()> {
    let (data, x) = (few(42)?, DATA_A.sample(43)?.x);
    let plain = |factor, lambda| {
        anyhow::Ok(illustrations::predictions(lesson::fit, &data, &x, factor, lambda)?[0].clone())
    };
    let before = plain(1.0, LAMBDA)?;
    for power in -2..=30 {
        let gap = mse(&plain(10.0, 10f64.powi(power))?, &before)?;
        assert!(gap > 0.01, "{power}: {gap}");
    }
    assert!(mse(&plain(10.0, 1e9)?, &before)? < 0.1);
    let best = errors(42, 0.5)?[0];
    for factor in [0.01, 0.1, 0.4, 0.8, 1.0, 10.0] {
        assert!(best < errors(42, factor)?[0]);
    }
    Ok(())
}

#[test]
fn the_same_terms_are_dropped_in_any_unit() -> Result<()> {
    let data = few(42)?;
    let dropped = |factor: f64| -> Result<Vec<bool>> {
        let weights = lesson::fit(&powers(&(&data.x * factor)?, DEGREE)?, &data.y, LAMBDA, 1.0)?;
        Ok(values(&weights)?.iter().map(|&w| w == 0.0).collect())
    };
    assert!(dropped(1.0)?.contains(&true));
    assert_eq!(dropped(1.0)?, dropped(10.0)?);
    Ok(())
}
