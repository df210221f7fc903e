use anyhow::Result;
use polyreg::{DATA_C, Dataset, Polynomial, Recipe, mse, permutation, rng};

use crate::page_says;

#[path = "../12_cross_validation.rs"]
mod lesson;

const PAGE: &str = "12_cross_validation";

fn folds(seed: u64, k: usize) -> Result<Vec<Vec<usize>>> {
    lesson::make_folds(&permutation(&mut rng(seed), DATA_C.n), k)
}

/// The chosen degree, and the scores of degrees 1 to 16.
fn choose(seed: u64) -> Result<(usize, Vec<f64>)> {
    choose_on(&DATA_C.sample(seed)?, &folds(7, 5)?)
}

fn choose_on(data: &Dataset, folds: &[Vec<usize>]) -> Result<(usize, Vec<f64>)> {
    let degrees = Vec::from_iter(1..=16);
    let scores = degrees
        .iter()
        .map(|&degree| lesson::cv_score(data, folds, degree));
    let scores = scores.collect::<Result<Vec<_>>>()?;
    Ok((lesson::best_degree(&degrees, &scores)?, scores))
}

#[test]
fn the_page_has_the_choice_of_main() -> Result<()> {
    let (best, scores) = choose(42)?;
    page_says(
        PAGE,
        &format!(
            "chooses degree {best}, with a score of {:.3}",
            scores[best - 1]
        ),
    );
    let (data, test) = (DATA_C.sample(42)?, Recipe { n: 500, ..DATA_C }.sample(43)?);
    let error = mse(
        &Polynomial::fit(&data.x, &data.y, best)?.predict(&test.x)?,
        &test.y,
    )?;
    page_says(PAGE, &format!("an error of {error:.3} on 500 new points"));
    let on_train = mse(
        &Polynomial::fit(&data.x, &data.y, best)?.predict(&data.x)?,
        &data.y,
    )?;
    page_says(
        PAGE,
        &format!("{on_train:.3}, from the rows that it was fitted to"),
    );
    assert!(
        scores[5..12].iter().all(|score| *score < 2.0 * scores[4]) && scores[14] > 10.0 * scores[4]
    );
    Ok(())
}

#[test]
fn the_scores_make_a_u_whose_bottom_is_usually_the_true_degree() -> Result<()> {
    let (mut true_degree, mut u_shaped) = (0, 0);
    for seed in 100..140 {
        let (best, scores) = choose(seed)?;
        assert!(best >= 5);
        true_degree += usize::from(best == 5);
        u_shaped += usize::from(scores[0].min(scores[15]) > 1.5 * scores[best - 1]);
    }
    assert!(
        true_degree > 20 && u_shaped >= 34,
        "{true_degree} {u_shaped}"
    );
    Ok(())
}

#[test]
fn the_shuffle_matters_unless_each_row_is_a_fold() -> Result<()> {
    let data = DATA_C.sample(42)?;
    let score = |folds: Vec<Vec<usize>>| lesson::cv_score(&data, &folds, 5);
    assert!((score(folds(1, 50)?)? - score(folds(2, 50)?)?).abs() < 1e-12);
    let unshuffled = score(lesson::make_folds(&Vec::from_iter(0..50), 5)?)?;
    assert!(unshuffled > 2.0 * score(folds(7, 5)?)?, "{unshuffled}");
    assert_ne!(
        choose_on(&data, &lesson::make_folds(&Vec::from_iter(0..50), 5)?)?.0,
        5
    );
    Ok(())
}

#[test]
fn more_noise_calls_for_a_lower_degree() -> Result<()> {
    let mut lower = 0;
    for seed in 0..30 {
        let data = Recipe {
            sigma: 3.0,
            ..DATA_C
        }
        .sample(seed)?;
        lower += usize::from(choose_on(&data, &folds(7, 5)?)?.0 < 5);
    }
    assert!(lower >= 20, "{lower}");
    Ok(())
}
