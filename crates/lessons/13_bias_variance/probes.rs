use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_C, Dataset, Recipe, matrix, normal};

use crate::inputs::awkward_data;
use probe::{Probe, call, fields};

/// Three fits at four x: not square, so that the two axes cannot be confused.
fn three_fits(probe: &mut Probe) -> Result<Tensor> {
    let rows = [
        [1.0, 2.0, 6.0],
        [-3.0, 0.0, -1.5],
        [4.0, 4.5, 8.0],
        [0.5, -2.0, 3.0],
    ];
    matrix(&probe.numbers(rows.as_flattened()), 4, 3)
}

pub fn many_fits(
    step: fn(&[Dataset], usize, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let four_points = Dataset {
        x: probe.column(&[2.0, -1.0, 0.5, 4.0])?,
        y: probe.column(&[4.0, 3.0, -0.5, 1.0])?,
    };
    let (samples, degree) = (vec![awkward_data(probe)?, four_points], 2);
    let x = probe.column(&[-1.5, 0.0, 2.5])?;
    call!(
        probe,
        "two parabolas at three x",
        step(&samples, degree, &x)
    )?;

    let samples = (0..probe.count(4, 3..=4) as u64)
        .map(|seed| Recipe { n: 20, ..DATA_C }.sample(probe.seed(seed)))
        .collect::<Result<Vec<_>>>()?;
    let (x, degree) = (probe.column(&[0.6, 0.9, 1.2, 1.5, 1.7])?, 5);
    call!(probe, "quintics on Data C", step(&samples, degree, &x))
}

pub fn variance(step: fn(&Tensor) -> Result<f64>, probe: &mut Probe) -> Result<()> {
    let predictions = three_fits(probe)?;
    call!(probe, "three fits at four x", step(&predictions))?;

    let predictions = normal(probe.rng(), 2, 7)?;
    call!(probe, "seven fits at two x", step(&predictions))
}

pub fn bias_and_error(
    step: fn(&Tensor, &Tensor, &Tensor) -> Result<(f64, f64)>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, predictions, truth, y) in [
        (
            "three fits at four x",
            three_fits(probe)?,
            &[1.0, 0.0, 2.5, 1.0][..],
            &[1.5, -1.0, 4.5, 0.75][..],
        ),
        (
            "seven fits at two x",
            normal(probe.rng(), 2, 7)?,
            &[2.0, -0.5],
            &[3.0, -1.5],
        ),
    ] {
        let (truth, y) = (probe.column(truth)?, probe.column(y)?);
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

    let (degrees, sigma) = (vec![0, probe.count(2, 1..=4)], probe.number(1.5));
    let (bias_squared, variance) = (probe.numbers(&[8.0, 0.5]), probe.numbers(&[0.25, 3.0]));
    call!(
        probe,
        "two degrees",
        step(&degrees, &bias_squared, &variance, sigma)
    )
}
