pub mod illustrations;
pub mod laws;

use anyhow::Result;
use figure::Figure;
use polyreg::{DATA_C, Dataset, permutation};

use crate::inputs::{first_few, scattered};
use probe::{Probe, call};

pub fn make_folds(
    step: fn(&[usize], usize) -> Result<Vec<Vec<usize>>>,
    probe: &mut Probe,
) -> Result<()> {
    let k = probe.count(5, 6..=7);
    let n = k * probe.count(4, 8..=9) + probe.count(3, 2..=5);
    for (label, n, k) in [
        ("seven rows in three folds", 7, 3),
        ("rows that divide evenly", 6, 2),
        ("one row in each fold", 4, 4),
        ("more rows", n, k),
        ("more left over than a fold holds", 11, 6),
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

    let data = data.take(&[0, 4, 0, 6, 2, 4, 1, 5])?;
    let (folds, degree) = (vec![vec![5, 0, 3], vec![1, 7, 2, 6, 4]], 0);
    call!(
        probe,
        "repeated rows, and the longer fold last",
        step(&data, &folds, degree)
    )?;

    let data = scattered(probe)?;
    let order = permutation(probe.rng(), data.x.dim(0)?);
    let (folds, degree) = (polyreg::folds(&order, order.len())?, 2);
    call!(probe, "one row in each fold", step(&data, &folds, degree))?;

    let data = DATA_C.sample(probe.seed(42))?;
    let folds = polyreg::folds(&permutation(probe.rng(), DATA_C.n), probe.count(4, 6..=9))?;
    let degree = probe.count(5, 3..=5);
    call!(probe, "Data C", step(&data, &folds, degree))
}

pub fn best_degree(step: fn(&[usize], &[f64]) -> Result<usize>, probe: &mut Probe) -> Result<()> {
    for (label, degrees, scores) in [
        ("a U", &[1, 3, 6, 8, 12][..], &[0.9, 0.4, 0.1, 0.2, 7.0][..]),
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
        (
            "a dip after the lowest point",
            &[1, 3, 4, 7, 8, 10],
            &[6.0, 0.5, 4.0, 2.0, 3.0, 1.0],
        ),
        (
            "equal scores far apart",
            &[1, 5, 6, 8, 9],
            &[0.2, 0.7, 0.2, 0.4, 0.2],
        ),
        (
            "equal scores before the lowest",
            &[2, 4, 5, 9],
            &[0.6, 0.6, 0.3, 0.8],
        ),
        (
            "a very close race",
            &[3, 5, 8],
            &[0.500000002, 0.5, 0.500000001],
        ),
        ("tiny scores", &[2, 4, 7], &[3e-10, 1e-10, 2e-10]),
        ("huge scores", &[9, 12, 15], &[5e60, 2e40, 7e50]),
        ("a score of zero", &[1, 4, 6, 7], &[0.5, 0.0, 0.25, 0.125]),
        (
            "scores below zero",
            &[2, 5, 6, 8],
            &[-0.5, -3.0, 0.25, -1.0],
        ),
    ] {
        // All the scores get the same factor, so that their order and their ties stay the same.
        let (shift, factor) = (probe.count(0, 1..=9), probe.number(1.0));
        let degrees: Vec<usize> = degrees.iter().map(|degree| degree + shift).collect();
        let scores: Vec<f64> = scores.iter().map(|score| score * factor).collect();
        call!(probe, label, step(&degrees, &scores))?;
    }

    let degrees = Vec::from_iter(3..probe.count(20, 21..=30));
    let scores = Vec::from_iter(degrees.iter().map(|&degree| 1.0 / degree as f64));
    call!(
        probe,
        "many scores, which fall all the way",
        step(&degrees, &scores)
    )
}

pub fn plot(
    step: fn(&[usize], &[f64], &[f64], usize) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let (degrees, best) = (vec![1, 3, 6, 9, 14], 6);
    let training = probe.numbers(&[0.7, 0.3, 0.08, 0.06, 0.04]);
    let scores = probe.numbers(&[0.8, 0.4, 0.1, 0.15, 2.0]);
    call!(
        probe,
        "five degrees",
        step(&degrees, &training, &scores, best)
    )?;

    let best = probe.count(2, 0..=1);
    let training = first_few(probe, &[3.0, 2.0, 5e-7, 2e-7, 1e-7, 4e-8], 3);
    let degrees = [best, 4, 7, 8, 11, 13][..training.len()].to_vec();
    let scores = probe.numbers(&[4.0, 6.0, 3e8, 5e9, 7e9, 2e11][..training.len()]);
    call!(
        probe,
        "the first degree is best",
        step(&degrees, &training, &scores, best)
    )
}
