pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, matrix, normal, permutation, powers, with_ones};
use rand::Rng;

use crate::inputs::awkward_data;
use probe::{Probe, call, fields};

type Band = Vec<(f64, f64)>;

/// A label, `features`, `y` and `at`.
fn problems(probe: &mut Probe) -> Result<[(&'static str, Tensor, Tensor, Tensor); 4]> {
    let n = probe.count(19, 20..=31);
    let cubic = Recipe { n, ..DATA_A }.sample(probe.seed(42))?;
    let m = probe.count(7, 5..=9);
    let (n, inputs) = (probe.count(13, 14..=18), probe.count(2, 1..=3));
    Ok([
        (
            "a line through six points",
            powers(&probe.column(&[-2.0, -1.0, 0.0, 1.0, 3.0, 5.0])?, 1)?,
            probe.column(&[4.0, 1.5, -1.0, 2.0, 7.5, 4.0])?,
            powers(&probe.column(&[0.0, 1.0, 7.0])?, 1)?,
        ),
        (
            "a cubic, at points inside and outside the data",
            powers(&cubic.x, 3)?,
            cubic.y,
            powers(&(normal(probe.rng(), m, 1)? * 3.0)?, 3)?,
        ),
        (
            "small y, and a row of `at` that picks out the last weight",
            with_ones(&normal(probe.rng(), n, inputs)?)?,
            (normal(probe.rng(), n, 1)? * 1e-4)?,
            matrix(&[vec![0.0; inputs], vec![1.0]].concat(), 1, inputs + 1)?,
        ),
        (
            "a line, with x mostly below 0",
            powers(
                &probe.column(&[-5.0, 1.0, -3.5, -2.0, 0.5, -1.25, -7.0])?,
                1,
            )?,
            probe.column(&[2.0, -6.5, 3.0, -1.5, -4.0, 0.0, 1.0])?,
            powers(&probe.column(&[-6.0, 2.0, -0.5])?, 1)?,
        ),
    ])
}

pub fn standard_errors(
    step: fn(&Tensor, &Tensor, &Tensor) -> Result<(f64, Vec<f64>)>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, features, y, at) in problems(probe)? {
        call!(probe, label, step(&features, &y, &at), |result| {
            let (s, errors) = result?;
            Ok(fields! { "s" => s, "errors" => errors })
        })?;
    }
    Ok(())
}

/// A resample in which at least two thirds of the rows are distinct, so that its fit is well
/// determined.
fn resample(probe: &mut Probe, n: usize) -> Vec<usize> {
    let mut rows = permutation(probe.rng(), n);
    rows[..n / 3].fill_with(|| probe.rng().random_range(0..n));
    rows
}

pub fn bootstrap(
    step: fn(&Tensor, &Tensor, &Tensor, &[Vec<usize>]) -> Result<Vec<f64>>,
    probe: &mut Probe,
) -> Result<()> {
    let (label, features, y, at) = (
        "the mean of four numbers, resampled three times",
        matrix(&[1.0; 4], 4, 1)?,
        probe.column(&[-2.0, 0.0, 4.0, 10.0])?,
        matrix(&[1.0], 1, 1)?,
    );
    let resamples = [vec![0, 0, 1, 2], vec![3, 1, 3, 2], vec![2, 0, 2, 2]];
    call!(probe, label, step(&features, &y, &at, &resamples))?;
    for (label, features, y, at) in problems(probe)? {
        let (n, count) = (y.dim(0)?, probe.count(11, 10..=13));
        let resamples: Vec<_> = (0..count).map(|_| resample(probe, n)).collect();
        call!(probe, label, step(&features, &y, &at, &resamples))?;
    }
    Ok(())
}

pub fn bands(
    step: fn(&[f64], &[f64], f64, f64) -> Result<(Band, Band)>,
    probe: &mut Probe,
) -> Result<()> {
    let m = probe.count(5, 4..=6);
    let (fit, errors) = (
        [0.5, -3.0, 8.0, 0.0, 2.5, -6.0],
        [0.2, 1.5, 0.0, 0.004, 0.7, 3.0],
    );
    for (label, fit, errors, s, t) in [
        ("two points", &[10.0, -2.0][..], &[3.0, 7.5][..], 4.0, 2.5),
        ("little noise", &fit[..m], &errors[..m], 0.3, 1.7),
    ] {
        let (fit, errors) = (probe.numbers(fit), probe.numbers(errors));
        let (s, t) = (probe.number(s), probe.number(t));
        call!(probe, label, step(&fit, &errors, s, t), |result| {
            let edges = |band: Band| {
                let (low, high): (Vec<f64>, Vec<f64>) = band.into_iter().unzip();
                fields! { "low" => low, "high" => high }
            };
            let (confidence, prediction) = result?;
            Ok(fields! { "confidence" => edges(confidence), "prediction" => edges(prediction) })
        })?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&Dataset, &[f64], &Band, &Band) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let data = awkward_data(probe)?;
    for (label, m) in [("three x", 3), ("more x", probe.count(7, 6..=8))] {
        let x = probe.numbers(&[-2.5, -1.0, 0.5, 1.0, 1.5, 2.5, 3.5, 5.0][..m]);
        let centres = probe.numbers(&[4.0, 0.5, -1.0, 0.5, 2.0, 5.0, 7.0, 12.0][..m]);
        let mut band = |half: f64| -> Band {
            let around = |centre| (centre - probe.number(half), centre + probe.number(half));
            centres.iter().map(around).collect()
        };
        let (confidence, prediction) = (band(0.75), band(2.5));
        call!(probe, label, step(&data, &x, &confidence, &prediction))?;
    }
    Ok(())
}
