use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, chebyshev, powers};

use crate::inputs::awkward_data;
use probe::{Probe, call};

fn five_points(probe: &mut Probe, degree: usize) -> Result<Dataset> {
    let data = awkward_data(probe)?;
    let x = powers(&data.x, degree)?;
    Ok(Dataset { x, y: data.y })
}

fn thirty_points(probe: &mut Probe) -> Result<Dataset> {
    let data = Recipe { n: 30, ..DATA_A }.sample(probe.seed(42))?;
    let x = chebyshev(&(data.x / 2.5)?, 6)?;
    Ok(Dataset { x, y: data.y })
}

pub fn soft_threshold(step: fn(f64, f64) -> Result<f64>, probe: &mut Probe) -> Result<()> {
    let unit = probe.number(1.0);
    for (label, z, threshold) in [
        ("above the threshold", 5.0, 2.0),
        ("below minus the threshold", -3.5, 2.0),
        ("within it", 1.5, 2.0),
        ("within it, and negative", -0.25, 0.75),
        ("exactly at it", 0.75, 0.75),
        ("just past it", 0.875, 0.75),
        ("zero", 0.0, 0.5),
        ("no threshold", -1.25, 0.0),
    ] {
        let (z, threshold) = (z * unit, threshold * unit);
        call!(probe, label, step(z, threshold))?;
    }
    Ok(())
}

pub fn sweep(
    step: fn(&Tensor, &Tensor, &Tensor, f64, f64) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let start = [0.5, -1.0, 0.25];
    for (label, data, weights, lambda, l1_share) in [
        (
            "an elastic net on five points",
            five_points(probe, 2)?,
            &start[..],
            3.0,
            probe.number(0.75),
        ),
        (
            "a lasso strong enough to drop a term",
            five_points(probe, 2)?,
            &start,
            9.0,
            1.0,
        ),
        ("no L1 share", five_points(probe, 2)?, &start, 3.0, 0.0),
        (
            "a lasso on Data A, from zero",
            thirty_points(probe)?,
            &[0.0; 7],
            0.8,
            1.0,
        ),
    ] {
        let (features, y) = (data.x, data.y);
        let (weights, lambda) = (probe.column(weights)?, probe.number(lambda));
        call!(
            probe,
            label,
            step(&features, &y, &weights, lambda, l1_share)
        )?;
    }
    Ok(())
}

pub fn zeroing_lambda(
    step: fn(&Tensor, &Tensor, f64) -> Result<f64>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, l1_share) in [
        ("a lasso on five points", five_points(probe, 2)?, 1.0),
        (
            "an elastic net on five points",
            five_points(probe, 3)?,
            probe.number(0.4),
        ),
        ("Data A", thirty_points(probe)?, 1.0),
    ] {
        let (features, y) = (data.x, data.y);
        call!(probe, label, step(&features, &y, l1_share))?;
    }
    Ok(())
}

pub fn plot(step: fn(&[f64], &[Vec<f64>]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let weights = [
        [3.0, 0.0, 0.0, 0.0],
        [2.5, -1.5, 0.0, 0.0],
        [2.0, -4.0, 1.0, 0.0],
        [1.5, -5.0, 2.0, -0.5],
        [1.25, -5.5, 2.5, -0.75],
    ];
    for (label, count, p) in [
        ("a cubic at five λ", 5, 4),
        ("a line at three λ", 3, 2),
        ("a parabola at one λ", 1, 3),
    ] {
        let lambdas = probe.numbers(&[8.0, 2.0, 0.5, 0.1, 0.02][..count]);
        let path: Vec<_> = weights[..count]
            .iter()
            .map(|w| probe.numbers(&w[..p]))
            .collect();
        call!(probe, label, step(&lambdas, &path))?;
    }
    Ok(())
}
