use anyhow::Result;
use figure::Figure;
use polyreg::{DATA_C, Dataset, permutation};

use probe::{Probe, call};

pub fn make_folds(
    step: fn(&[usize], usize) -> Result<Vec<Vec<usize>>>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, n, k) in [
        ("eight rows in three folds", 8, 3),
        ("rows that divide evenly", 6, 2),
        ("one row in each fold", 4, 4),
        ("more rows", probe.count(23, 17..=29), probe.count(5, 4..=7)),
    ] {
        let order = permutation(probe.rng(), n);
        call!(probe, label, step(&order, k))?;
    }
    Ok(())
}

pub fn cv_score(
    step: fn(&Dataset, &[Vec<usize>], usize) -> Result<f64>,
    probe: &mut Probe,
) -> Result<()> {
    let data = Dataset {
        x: probe.column(&[-2.0, -1.0, -0.5, 0.0, 0.75, 1.5, 3.0])?,
        y: probe.column(&[4.0, 0.5, 1.5, -1.0, 3.0, 2.0, 7.5])?,
    };
    let (folds, degree) = (vec![vec![4, 0, 2], vec![6, 3], vec![1, 5]], 1);
    call!(
        probe,
        "a line, in three uneven folds",
        step(&data, &folds, degree)
    )?;

    let data = DATA_C.sample(probe.seed(42))?;
    let folds = polyreg::folds(&permutation(probe.rng(), DATA_C.n), probe.count(5, 4..=7))?;
    let degree = probe.count(5, 3..=5);
    call!(probe, "Data C", step(&data, &folds, degree))
}

pub fn best_degree(step: fn(&[usize], &[f64]) -> Result<usize>, probe: &mut Probe) -> Result<()> {
    for (label, degrees, scores) in [
        ("a U", &[2, 3, 5, 8, 12][..], &[0.9, 0.4, 0.1, 0.2, 7.0][..]),
        (
            "a dip before the lowest point",
            &[1, 2, 4, 6, 7],
            &[5.0, 2.0, 3.0, 1.5, 2.5],
        ),
        ("two equal scores", &[3, 4, 6, 9], &[0.8, 0.25, 0.25, 0.5]),
        ("the first is best", &[2, 5, 7], &[0.3, 0.6, 0.4]),
        (
            "the last is best, narrowly",
            &[0, 3, 4],
            &[4e6, 2.0001e6, 2e6],
        ),
        ("only one degree", &[6], &[0.7]),
    ] {
        // One factor for all the scores keeps their order, and their ties.
        let (shift, factor) = (probe.count(0, 1..=9), probe.number(1.0));
        let degrees: Vec<usize> = degrees.iter().map(|degree| degree + shift).collect();
        let scores: Vec<f64> = scores.iter().map(|score| score * factor).collect();
        call!(probe, label, step(&degrees, &scores))?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&[usize], &[f64], &[f64], usize) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let (degrees, best) = (vec![1, 3, 5, 9, 14], 5);
    let training = probe.numbers(&[0.7, 0.3, 0.08, 0.06, 0.04]);
    let scores = probe.numbers(&[0.8, 0.4, 0.1, 0.15, 2.0]);
    call!(
        probe,
        "five degrees",
        step(&degrees, &training, &scores, best)
    )?;

    let best = probe.count(2, 2..=3);
    let degrees = vec![best, 4, 7];
    let training = probe.numbers(&[3.0, 2.0, 0.5]);
    let scores = probe.numbers(&[4.0, 6.0, 30.0]);
    call!(
        probe,
        "three degrees",
        step(&degrees, &training, &scores, best)
    )
}
