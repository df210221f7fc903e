use anyhow::Result;
use polyreg::{DATA_A, Recipe, gradient_descent, powers, symmetric_eigen, values};

use crate::page_says;

#[path = "../06_learning_rate.rs"]
mod lesson;

const PAGE: &str = "06_learning_rate";

fn limit(recipe: Recipe, degree: usize) -> Result<f64> {
    let features = powers(&recipe.sample(42)?.x, degree)?;
    lesson::largest_stable_rate(&lesson::hessian(&features)?)
}

#[test]
fn descent_converges_just_under_the_limit_and_diverges_just_over_it() -> Result<()> {
    for (seed, degree) in (0..12).zip([1, 3, 7, 15].into_iter().cycle()) {
        let data = DATA_A.sample(seed)?;
        let (features, limit) = (powers(&data.x, degree)?, limit(DATA_A, degree)?);
        let run = |share: f64| gradient_descent(&features, &data.y, share * limit, 500);
        assert!(run(0.99)?.losses.is_sorted_by(|a, b| a >= b));
        assert!(run(1.01)?.diverged());
    }
    Ok(())
}

#[test]
fn the_sweep_finds_its_cliff_at_the_limit() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let (features, limit) = (powers(&data.x, 3)?, limit(DATA_A, 3)?);
    let rates = [0.02, 0.1, 0.5, 0.9, 1.1].map(|share| share * limit);
    let losses = lesson::sweep(&features, &data.y, &rates, 20)?;
    assert!(losses[..4].is_sorted_by(|a, b| a > b) && losses[4] > 1000.0);
    let losses = gradient_descent(&features, &data.y, 1.02 * limit, 100)?.losses;
    assert!(losses[2] < losses[0] && losses[99] > losses[0]);
    Ok(())
}

#[test]
fn the_page_has_the_right_curvatures_and_limits() -> Result<()> {
    let hessian = lesson::hessian(&powers(&DATA_A.sample(42)?.x, 3)?)?;
    let (eigenvalues, vectors) = symmetric_eigen(&hessian)?;
    let (sharp, flat, cubic) = (eigenvalues[0], eigenvalues[3], limit(DATA_A, 3)?);
    page_says(
        PAGE,
        &format!("from {flat:.2} to {sharp:.2}, so the limit is {cubic:.5}"),
    );
    page_says(PAGE, &format!("{:.0} times the smallest", sharp / flat));
    assert!(sharp > 100.0 * flat && 0.5 * cubic * flat < 0.01);
    assert!(values(&vectors.narrow(1, 0, 1)?)?[3] > 0.95);
    page_says(
        PAGE,
        &format!("{:.1e} and {:.1e}", limit(DATA_A, 7)?, limit(DATA_A, 15)?),
    );
    let wide = Recipe {
        start: -4.0,
        end: 4.0,
        ..DATA_A
    };
    page_says(
        PAGE,
        &format!("is {:.0} times smaller", cubic / limit(wide, 3)?),
    );
    assert_eq!(
        limit(
            Recipe {
                sigma: 12.0,
                ..DATA_A
            },
            3
        )?,
        cubic
    );
    assert!((limit(Recipe { n: 1500, ..DATA_A }, 3)? / cubic - 1.0).abs() < 0.05);
    Ok(())
}

#[test]
fn the_best_rate_is_close_to_a_cliff_that_more_epochs_only_steepen() -> Result<()> {
    let data = DATA_A.sample(42)?;
    let (features, limit) = (powers(&data.x, 3)?, limit(DATA_A, 3)?);
    let rates = [0.1, 0.5, 0.9, 1.0, 0.97, 1.03].map(|share| share * limit);
    let short = lesson::sweep(&features, &data.y, &rates, 20)?;
    assert!([0, 1, 3].iter().all(|&other| short[2] < short[other]));
    let long = lesson::sweep(&features, &data.y, &rates, 100)?;
    assert!(long[4] < short[4] && long[5] > short[5] && short[5] > short[4]);
    assert!(!gradient_descent(&features, &(data.y + 100.0)?, 0.99 * limit, 500)?.diverged());
    Ok(())
}
