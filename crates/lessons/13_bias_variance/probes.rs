pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_C, Dataset, Recipe, matrix, normal, uniform};

use crate::inputs::awkward_data;
use probe::{Probe, call, fields};

/// Three fits at five x, so that neither the axes nor their counts can be confused.
fn three_fits(probe: &mut Probe) -> Result<Tensor> {
    let rows = [
        [1.0, 2.0, 6.0],
        [-3.0, 0.0, -1.5],
        [4.0, 4.5, 8.0],
        [0.5, -2.0, 3.0],
        [-1.0, 2.5, 0.0],
    ];
    matrix(&probe.numbers(rows.as_flattened()), 5, 3)
}

/// More fits than x, in numbers of about this size.
fn random_fits(probe: &mut Probe, size: f64) -> Result<Tensor> {
    let (n, m) = (probe.count(2, 3..=4), probe.count(7, 8..=12));
    Ok((normal(probe.rng(), n, m)? * size)?)
}

pub fn many_fits(
    step: fn(&[Dataset], usize, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let four_points = Dataset {
        x: probe.column(&[2.0, -1.0, 0.5, 4.0])?,
        y: probe.column(&[4.0, 3.0, -0.5, 1.0])?,
    };
    let (samples, degree) = (vec![awkward_data(probe)?, four_points], 3);
    let x = probe.column(&[2.5, -1.5, 0.0, 1.0, -0.25, 3.5])?;
    call!(probe, "two cubics at six x", step(&samples, degree, &x))?;

    for (label, m, degree) in [
        ("quintics on Data C", probe.count(12, 13..=15), 5),
        ("one line", 1, 1),
    ] {
        let recipe = Recipe {
            n: probe.count(20, 21..=26),
            ..DATA_C
        };
        let samples = (0..m as u64)
            .map(|seed| recipe.sample(probe.seed(seed)))
            .collect::<Result<Vec<_>>>()?;
        let n = probe.count(3, 7..=9);
        let x = uniform(probe.rng(), 0.6, 1.9, n)?;
        call!(probe, label, step(&samples, degree, &x))?;
    }
    Ok(())
}

pub fn variance(step: fn(&Tensor) -> Result<f64>, probe: &mut Probe) -> Result<()> {
    for (label, predictions) in [
        ("three fits at five x", three_fits(probe)?),
        ("more fits than x", random_fits(probe, 2.0)?),
        ("tiny numbers", random_fits(probe, 3e-4)?),
        ("huge numbers", random_fits(probe, 1e6)?),
    ] {
        call!(probe, label, step(&predictions))?;
    }
    Ok(())
}

pub fn bias_and_error(
    step: fn(&Tensor, &Tensor, &Tensor) -> Result<(f64, f64)>,
    probe: &mut Probe,
) -> Result<()> {
    let mut cases = vec![(
        "three fits at five x",
        three_fits(probe)?,
        probe.column(&[1.0, 0.0, 2.5, 1.0, -2.0])?,
        probe.column(&[1.5, -1.0, 4.5, 0.75, -2.5])?,
    )];
    for (label, size) in [
        ("more fits than x", 2.0),
        ("tiny numbers", 3e-4),
        ("huge numbers", 1e6),
    ] {
        let predictions = random_fits(probe, size)?;
        let mut draw = || anyhow::Ok((normal(probe.rng(), predictions.dim(0)?, 1)? * size)?);
        let (truth, y) = (draw()?, draw()?);
        cases.push((label, predictions, truth, y));
    }
    for (label, predictions, truth, y) in cases {
        call!(probe, label, step(&predictions, &truth, &y), |parts| {
            let (bias_squared, error) = parts?;
            Ok(fields! { "bias²" => bias_squared, "test error" => error })
        })?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&[usize], &[f64], &[f64], f64) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let (degrees, sigma) = (vec![1, 3, 5, 10, 15], probe.number(0.3));
    let bias_squared = probe.numbers(&[0.6, 0.2, 0.002, 0.001, 0.01]);
    let variance = probe.numbers(&[0.01, 0.02, 0.03, 0.05, 0.9]);
    call!(
        probe,
        "five degrees",
        step(&degrees, &bias_squared, &variance, sigma)
    )?;

    let count = probe.count(2, 3..=4);
    let (degrees, sigma) = ([0, 2, 7, 9][..count].to_vec(), probe.number(1.5));
    let bias_squared = probe.numbers(&[80.0, 0.5, 0.0, 0.125][..count]);
    let variance = probe.numbers(&[0.25, 3e4, 2.0, 6.0][..count]);
    call!(
        probe,
        "a few degrees, from 0",
        step(&degrees, &bias_squared, &variance, sigma)
    )
}
