use anyhow::Result;
use lessons::l16_ridge::illustrations;
use polyreg::{DATA_A, Dataset, Polynomial, Recipe, column, mse, values};

use crate::page_says;

#[path = "../16_ridge.rs"]
mod lesson;

/// The default of the slider `degree`.
const DEGREE: usize = 15;
const PAGE: &str = "16_ridge";

fn few(seed: u64) -> Result<Dataset> {
    Recipe { n: 18, ..DATA_A }.sample(seed)
}

/// Training and validation rows, with the lesson's features.
fn sets(seed: u64) -> Result<(Dataset, Dataset)> {
    sets_of(DEGREE, seed)
}

fn sets_of(degree: usize, seed: u64) -> Result<(Dataset, Dataset)> {
    let (few, many) = (few(seed)?, DATA_A.sample(43)?);
    Ok((
        illustrations::with_features(&few, &few, degree)?,
        illustrations::with_features(&many, &few, degree)?,
    ))
}

/// The validation errors at λ = 0 and at λ = 0.1.
fn errors(seed: u64) -> Result<(f64, f64)> {
    let (few, many, (training, validation)) = (few(seed)?, DATA_A.sample(43)?, sets(seed)?);
    let plain = Polynomial::fit(&few.x, &few.y, DEGREE)?.predict(&many.x)?;
    Ok((
        mse(&plain, &many.y)?,
        lesson::path(&training, &validation, &[0.1])?[0].1,
    ))
}

#[test]
fn ridge_tames_degree_15() -> Result<()> {
    let (plain, tamed) = errors(42)?;
    page_says(
        PAGE,
        &format!("{plain:.2} with no penalty, and of {tamed:.2} at λ = 0.1"),
    );
    for seed in 100..130 {
        let (plain, tamed) = errors(seed)?;
        assert!(
            tamed < plain && tamed < 3.0,
            "seed {seed}: {tamed}, {plain}"
        );
    }
    let (training, validation) = sets(42)?;
    let path = lesson::path(&training, &validation, &[1e-8, 1e-4, 0.1, 1.0, 10.0])?;
    assert!(path.is_sorted_by(|a, b| a.0 < b.0));
    assert!(path[0].1 > 2.0 * tamed && path[4].1 > 2.0 * tamed);
    let weights = values(&lesson::ridge(&training.x, &training.y, 10.0)?)?;
    assert!(weights[1..].iter().all(|&w| w != 0.0 && w.abs() < 1.0));
    assert!((weights[0] - training.y.mean_all()?.to_scalar::<f64>()?).abs() < 1e-9);
    assert!(weights[0] > 5.0);

    let (seen, unseen) = path[3];
    page_says(
        PAGE,
        &format!("is {seen:.2} and the validation error is {unseen:.2}"),
    );
    assert!(path[4].1 - path[4].0 < unseen - seen);
    for degree in 9..=17 {
        let (training, validation) = sets_of(degree, 42)?;
        let path = lesson::path(&training, &validation, &[0.1, 1.0])?;
        assert!(
            path[0].1 < 2.0 && (path[1].1 / unseen - 1.0).abs() < 0.15,
            "{degree}: {path:?}"
        );
    }
    Ok(())
}

#[test]
fn a_little_bias_buys_much_variance() -> Result<()> {
    let (mut clean, mut grid) = sets(42)?;
    (clean.y, grid.y) = (
        DATA_A.truth(&few(42)?.x)?,
        DATA_A.truth(&DATA_A.sample(43)?.x)?,
    );
    let (_, before) = illustrations::bias_and_variance(lesson::ridge, &clean, &grid, 1e-8)?;
    let (bias, after) = illustrations::bias_and_variance(lesson::ridge, &clean, &grid, 0.01)?;
    page_says(PAGE, &format!("falls from {before:.2} to {after:.2}"));
    page_says(PAGE, &format!("grows only to {bias:.2}"));

    // The formula against lesson 13's way, which is to resample.
    let mut total = 0.0;
    for seed in 0..500 {
        let weights = lesson::ridge(&clean.x, &few(seed)?.y, 0.01)?;
        total += mse(&grid.x.matmul(&weights)?, &grid.y)?;
    }
    assert!((total / 500.0 / (bias + after) - 1.0).abs() < 0.1);
    Ok(())
}

#[test]
fn an_outlier_lifts_a_wide_stretch_of_the_curve() -> Result<()> {
    let (training, _) = sets(42)?;
    // The fit is linear in y, so this is what lifting point 9 by 1 adds to it.
    let lift: Vec<f64> = (0..18).map(|row| f64::from(row == 9)).collect();
    let added = values(
        &training
            .x
            .matmul(&lesson::ridge(&training.x, &column(&lift)?, 0.1)?)?,
    )?;
    assert!(
        added[6..=12]
            .iter()
            .all(|&rise| (0.05..0.2).contains(&rise)),
        "{added:?}"
    );
    Ok(())
}
