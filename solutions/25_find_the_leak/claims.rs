use anyhow::Result;
use candle_core::Tensor;
use polyreg::{Dataset, folds, mse, permutation, ridge, rng};

use crate::page_says;

#[path = "../25_find_the_leak.rs"]
mod lesson;
#[path = "../../crates/lessons/25_find_the_leak/starter.rs"]
mod starter;
use lesson::{DEGREE, LAMBDAS, ROWS, SEED, SIGMA};

const PAGE: &str = "25_find_the_leak";
const FLOOR: f64 = SIGMA * SIGMA;

fn error((predicted, measured): &(Tensor, Tensor)) -> f64 {
    mse(predicted, measured).unwrap()
}

/// The starter's errors on the test rows and on later batches, and then the solution's.
fn errors(n: usize, seed: u64) -> [f64; 4] {
    let before = starter::pipeline(n, seed).unwrap();
    let after = lesson::pipeline(n, seed).unwrap();
    [before.test, before.later, after.test, after.later].map(|pair| error(&pair))
}

#[test]
fn the_splendid_error_was_never_earned() -> Result<()> {
    let [claimed, real, honest, later] = errors(ROWS, SEED);
    page_says(PAGE, &format!("a test error of {claimed:.2}"));
    page_says(PAGE, &format!("its error is {real:.0}"));
    page_says(
        PAGE,
        &format!("test error of {honest:.2}, and has an error of {later:.2}"),
    );

    let strengths = lesson::batches(5000, &mut rng(0))?.y;
    let guess = strengths.mean_keepdim(0)?.broadcast_as(strengths.shape())?;
    let by_guessing = mse(&guess, &strengths)?;
    page_says(PAGE, &format!("gives about {by_guessing:.0}"));
    page_says(PAGE, &format!("has an error of about {by_guessing:.0}"));
    page_says(PAGE, "From 3 to 15</summary> Yes.");
    assert!((3.0..15.0).contains(&honest));
    assert!(claimed < FLOOR && FLOOR < later && later < by_guessing && by_guessing < real);

    let mended = lesson::pipeline(ROWS, SEED)?;
    page_says(PAGE, &format!("lowest at λ = {}", mended.lambda));
    assert!(mended.scores.iter().all(|&score| score > FLOOR));
    assert!(LAMBDAS[0] < mended.lambda);
    Ok(())
}

#[test]
fn an_honest_error_is_right_on_average_and_the_best_of_many_is_not() {
    let all: Vec<[f64; 4]> = (0..100).map(|seed| errors(ROWS, seed)).collect();
    let mean = |i: usize| all.iter().map(|errors| errors[i]).sum::<f64>() / 100.0;
    assert!(mean(0) < FLOOR / 2.0 && mean(1) > 5.0 * FLOOR);
    assert!((mean(2) / mean(3) - 1.0).abs() < 0.1);

    let luckiest = all.iter().min_by(|a, b| a[2].total_cmp(&b[2])).unwrap();
    let highest = all.iter().map(|errors| errors[2]).fold(0.0, f64::max);
    page_says(PAGE, &format!("from {:.1} to {highest:.1}", luckiest[2]));
    page_says(PAGE, &format!("an error of {:.1} on later", luckiest[3]));
    let below = all.iter().filter(|errors| errors[2] < FLOOR).count();
    page_says(PAGE, &format!("{below} of the 100 seeds"));
}

#[test]
fn more_rows_hide_the_leak() {
    let [claimed, real, ..] = errors(240, SEED);
    page_says(
        PAGE,
        &format!("is {claimed:.2}, and the error on later batches is {real:.2}"),
    );
}

/// The test error and the later one of the pipeline whose step `faulty` alone is the starter's.
fn with_one_fault(faulty: usize) -> Result<(f64, f64)> {
    let split = [lesson::split, starter::split][usize::from(faulty == 0)];
    let features = [lesson::features, starter::features][usize::from(faulty == 1)];
    let score = [lesson::score, starter::score][usize::from(faulty == 2)];
    let mut rng = rng(SEED);
    let data = lesson::batches(ROWS, &mut rng)?;
    let (Dataset { x, y }, test) = split(&data, &permutation(&mut rng, ROWS), ROWS / 4)?;
    let folds = folds(&permutation(&mut rng, y.dim(0)?), 5)?;
    let ready = Dataset {
        x: features(&x, &test.x, DEGREE)?.0,
        y,
    };
    let scored = LAMBDAS.map(|lambda| (score(&ready, &folds, lambda).unwrap(), lambda));
    let lambda = scored.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
    let on = |rows: Dataset| {
        let (seen, new) = features(&x, &rows.x, DEGREE)?;
        mse(&new.matmul(&ridge(&seen, &ready.y, lambda)?)?, &rows.y)
    };
    Ok((on(test)?, on(lesson::batches(300, &mut rng)?)?))
}

#[test]
fn each_fault_alone_shows_in_its_own_way() -> Result<()> {
    let [.., honest, later] = errors(ROWS, SEED);
    assert_eq!(with_one_fault(3)?, (honest, later));
    let all = [with_one_fault(0)?, with_one_fault(1)?, with_one_fault(2)?];
    assert!(all[0].0 < 0.7 * all[0].1 && all[0].0 < honest);
    assert!((all[1].0 / honest - 1.0).abs() < 0.1);
    assert!(all[2].0 > 1.5 * honest && all[2].1 > 1.5 * later);
    Ok(())
}

/// The score of each λ with a new scaler in each round, the λ that those scores choose, and its
/// error on later batches. The rows and the folds are those of `pipeline`.
fn scaled_in_each_round(seed: u64) -> Result<(Vec<f64>, f64, f64)> {
    let mut rng = rng(seed);
    let data = lesson::batches(ROWS, &mut rng)?;
    let (training, _) = lesson::split(&data, &permutation(&mut rng, ROWS), ROWS / 4)?;
    let folds = folds(&permutation(&mut rng, training.y.dim(0)?), 5)?;
    let errors = |fitting: &Dataset, checking: &Dataset, lambdas: &[f64]| -> Result<Vec<f64>> {
        let (seen, new) = lesson::features(&fitting.x, &checking.x, DEGREE)?;
        let error = |&lambda| {
            mse(
                &new.matmul(&ridge(&seen, &fitting.y, lambda)?)?,
                &checking.y,
            )
        };
        lambdas.iter().map(error).collect()
    };
    let mut scores = vec![0.0; LAMBDAS.len()];
    for round in 0..folds.len() {
        let mut rest = folds.clone();
        let checking = training.take(&rest.remove(round))?;
        let errors = errors(&training.take(&rest.concat())?, &checking, &LAMBDAS)?;
        for (score, error) in scores.iter_mut().zip(errors) {
            *score += error / folds.len() as f64;
        }
    }
    let best = (0..scores.len()).min_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let lambda = LAMBDAS[best.unwrap()];
    let later = errors(&training, &lesson::batches(300, &mut rng)?, &[lambda])?[0];
    Ok((scores, lambda, later))
}

#[test]
fn scaling_before_cross_validation_matters_little() -> Result<()> {
    let lowest = |scores: &[f64]| scores.iter().copied().fold(f64::INFINITY, f64::min);
    let (given, (scores, lambda, _)) = (lesson::pipeline(ROWS, SEED)?, scaled_in_each_round(SEED)?);
    let (leaky, strict) = (lowest(&given.scores), lowest(&scores));
    let (mut same, mut later) = (0, [0.0; 2]);
    for seed in 0..100 {
        let (given, (_, lambda, strict)) =
            (lesson::pipeline(ROWS, seed)?, scaled_in_each_round(seed)?);
        same += usize::from(given.lambda == lambda);
        later[0] += error(&given.later) / 100.0;
        later[1] += strict / 100.0;
    }
    page_says(
        PAGE,
        &format!("it is {leaky:.2}, and the correct method gives {strict:.2}"),
    );
    assert_eq!(given.lambda, lambda);
    page_says(PAGE, &format!("both methods choose {lambda}"));
    page_says(PAGE, &format!("the same λ for {same} of 100 seeds"));
    let [with, without] = later;
    assert!((without / with - 1.0).abs() < 0.01);
    page_says(PAGE, "by less than 1%");
    page_says(
        PAGE,
        &format!("{with:.2} with this leak and {without:.2} without"),
    );
    Ok(())
}
