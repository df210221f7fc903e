use anyhow::Result;
use polyreg::{DATA_C, Dataset, Recipe, permutation, rng};

use crate::page_says;

#[path = "../11_train_vs_test.rs"]
mod lesson;

const PAGE: &str = "11_train_vs_test";

/// Both errors of degrees 1, 5 and 25, with 30% of the rows held out.
fn errors(data: &Dataset, order: &[usize]) -> Result<[(f64, f64); 3]> {
    let (train, test) = lesson::split(data, order, order.len() * 3 / 10)?;
    let of = |degree| lesson::both_errors(&train, &test, degree);
    Ok([of(1)?, of(5)?, of(25)?])
}

fn shuffled(seed: u64) -> Vec<usize> {
    permutation(&mut rng(seed), DATA_C.n)
}

#[test]
fn the_page_has_the_errors_of_main() -> Result<()> {
    let [line, quintic, wild] = errors(&DATA_C.sample(42)?, &shuffled(7))?;
    page_says(PAGE, &format!("| 1 | {:.3} | {:.3} |", line.0, line.1));
    page_says(
        PAGE,
        &format!("| 5 | {:.3} | {:.3} |", quintic.0, quintic.1),
    );
    page_says(PAGE, &format!("| 25 | {:.3} | {:.0} |", wild.0, wild.1));
    page_says(PAGE, &format!("here {:.2}", DATA_C.sigma.powi(2)));
    assert!(wild.1 > 400.0 * line.1);
    page_says(PAGE, "more than 400 times");
    Ok(())
}

#[test]
fn the_training_error_prefers_degree_25_and_the_test_error_degree_5() -> Result<()> {
    let mut plain = 0;
    for seed in 100..200 {
        let [line, quintic, wild] = errors(&DATA_C.sample(seed)?, &shuffled(seed + 100))?;
        assert!(line.0 > quintic.0 && quintic.0 > wild.0);
        plain += usize::from(line.1.min(wild.1) > 2.0 * quintic.1);
    }
    assert!(plain >= 90, "{plain}");
    Ok(())
}

#[test]
fn the_things_to_try_turn_out_as_the_page_says() -> Result<()> {
    let data = DATA_C.sample(42)?;
    let [_, unshuffled, _] = errors(&data, &Vec::from_iter(0..50))?;
    page_says(
        PAGE,
        &format!("now has a test error of {:.2}", unshuffled.1),
    );

    for first in [0, 10, 20] {
        let wild = (first..first + 10).map(|seed| Ok(errors(&data, &shuffled(seed))?[2].1));
        let mut wild = wild.collect::<Result<Vec<f64>>>()?;
        wild.sort_by(f64::total_cmp);
        assert!(wild[9] > 1000.0 * wild[0]);
    }

    let many = Recipe { n: 500, ..DATA_C }.sample(42)?;
    let [_, quintic, wild] = errors(&many, &permutation(&mut rng(7), 500))?;
    assert!(
        wild.1 < 1.1 * quintic.1 && wild.1 > quintic.1,
        "{wild:?} {quintic:?}"
    );
    Ok(())
}

#[test]
fn one_split_is_a_rough_measurement() -> Result<()> {
    let data = DATA_C.sample(42)?;
    let (mut easier, mut lucky) = (0, 0);
    for seed in 0..=100 {
        let [line, quintic, wild] = errors(&data, &shuffled(seed))?;
        easier += usize::from(quintic.1 < quintic.0);
        lucky += usize::from(wild.1 < line.1);
    }
    assert!(
        (15..45).contains(&easier) && (1..30).contains(&lucky),
        "{easier} {lucky}"
    );

    let by_degree = (1..=25).map(|degree| Ok(lesson::both_errors(&data, &data, degree)?.0));
    assert!(
        by_degree
            .collect::<Result<Vec<f64>>>()?
            .is_sorted_by(|a, b| a >= b)
    );
    Ok(())
}

#[test]
fn underfitting_is_limited_by_the_variance_of_y() -> Result<()> {
    let data = DATA_C.sample(42)?;
    let deviations = data.y.broadcast_sub(&data.y.mean_all()?)?;
    let variance: f64 = deviations.sqr()?.mean_all()?.to_scalar()?;
    let (constant, _) = lesson::both_errors(&data, &data, 0)?;
    assert!((constant - variance).abs() < 1e-12);
    assert!(errors(&data, &shuffled(7))?[0].1 < variance);
    page_says(PAGE, "at most about the variance of y");
    Ok(())
}
