use anyhow::Result;
use polyreg::{DATA_A, DATA_B, Diagnosis, Polynomial, Recipe, column, linspace, mse, values};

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

#[test]
fn the_answers_have_the_right_errors() -> Result<()> {
    let (cubic, wild) = (errors(18, 42, 3)?, errors(18, 42, 15)?);
    assert!(wild.0 < cubic.0 && wild.1 > 10.0 * cubic.1);
    page_says(
        PAGE,
        &format!(
            "to 150, and the test error is {:.2}",
            errors(150, 42, 15)?.1
        ),
    );

    let data = DATA_A.sample(42)?;
    let last = |rate| anyhow::Ok(lesson::descent_sweep(&data, &[7], rate, 1000)?[0][999]);
    page_says(PAGE, &format!("the loss ends at {:.2}", last(3e-5)?));
    assert!(last(3.5e-5)? < 20.0 && last(3.7e-5)? > 1e3);

    let curves = lesson::descent_sweep(&DATA_B.sample(42)?, &[1, 3, 8, 15], 0.001, 800)?;
    let overflowed = curves.iter().map(|losses| losses.len() < 800);
    assert!(overflowed.eq([false, false, true, true]));
    Ok(())
}

#[test]
fn degree_15_moves_most_and_at_its_ends() -> Result<()> {
    let few = Recipe { n: 18, ..DATA_A };
    let (data, grid) = (few.sample(42)?, linspace(-2.5, 2.5, 101)?);
    let curve = |y, degree| Polynomial::fit(&data.x, y, degree)?.predict(&grid);
    let other = few.sample(1)?.y;
    let moved = |degree| mse(&curve(&data.y, degree)?, &curve(&other, degree)?);
    assert!(moved(15)? > 10.0 * moved(1)?.max(moved(3)?));

    let mut y = values(&data.y)?;
    y[8] += 1.0;
    let y = column(&y)?;
    let shift = values(&(curve(&y, 15)? - curve(&data.y, 15)?)?.abs()?)?;
    let most = |part: &[f64]| part.iter().copied().fold(0.0, f64::max);
    let ends = most(&shift[..10]).min(most(&shift[91..]));
    assert!(ends > 3.0 && ends > most(&shift[10..91]), "{shift:?}");
    Ok(())
}

#[test]
fn the_undertrained_cubic_would_be_mistaken_for_too_simple() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let losses = |rate| anyhow::Ok(lesson::descent_sweep(&data, &[3], rate, 1000)?.remove(0));
    let (slow, converged) = (losses(0.0005)?, losses(0.01)?[999]);
    assert!(slow[899] - slow[999] > 0.1, "the loss has stopped falling");
    page_says(PAGE, &format!("the cubic's loss is {:.2}", slow[999]));
    page_says(PAGE, &format!("the same loss falls to {converged:.2}"));
    let judge = |loss| lesson::diagnose(loss, loss, DATA_A.sigma);
    assert_eq!(
        (judge(slow[999])?, judge(converged)?),
        (Diagnosis::Underfit, Diagnosis::Good)
    );
    Ok(())
}
