use anyhow::Result;
use polyreg::{DATA_A, Diagnosis, Recipe};

use crate::page_says;

#[path = "../04_overfitting_sweep.rs"]
mod lesson;

const PAGE: &str = "04_overfitting_sweep";

fn errors(n: usize, seed: u64, degree: usize) -> Result<(f64, f64)> {
    let test = Recipe { n: 300, ..DATA_A }.sample(43)?;
    Ok(lesson::exact_sweep(&Recipe { n, ..DATA_A }.sample(seed)?, &test, &[degree])?[0])
}

fn diagnosis(n: usize, seed: u64, degree: usize) -> Result<Diagnosis> {
    let (on_train, on_test) = errors(n, seed, degree)?;
    lesson::diagnose(on_train, on_test, DATA_A.sigma)
}

#[test]
fn the_usual_recipe_diverges() -> Result<()> {
    let curves = lesson::descent_sweep(&DATA_A.sample(42)?, &[7, 15], 0.0005, 1000)?;
    let epoch = |losses: &[f64]| losses.iter().position(|loss| loss.is_infinite()).unwrap();
    let (seven, fifteen) = (epoch(&curves[0]), epoch(&curves[1]));
    page_says(
        PAGE,
        &format!("infinite at epoch {seven}, and degree 15's at epoch {fifteen}"),
    );
    Ok(())
}

#[test]
fn degree_15_overfits_18_points_but_not_150() -> Result<()> {
    let (on_train, on_test) = errors(18, 42, 15)?;
    page_says(PAGE, &format!("training error of {on_train:.2}"));
    page_says(PAGE, &format!("test error of {on_test:.2}"));
    assert_eq!(diagnosis(18, 42, 1)?, Diagnosis::Underfit);
    assert_eq!(diagnosis(18, 42, 3)?, Diagnosis::Good);
    assert_eq!(diagnosis(150, 42, 15)?, Diagnosis::Good);
    let overfit = (100..200).filter(|&seed| diagnosis(18, seed, 15).unwrap() == Diagnosis::Overfit);
    assert!(overfit.count() >= 95);
    Ok(())
}
