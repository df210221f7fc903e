pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, chebyshev, matrix, normal, powers, values, with_ones};

use crate::inputs::awkward_data;
use probe::{Probe, call};

fn five_points(probe: &mut Probe, degree: usize) -> Result<Dataset> {
    let data = awkward_data(probe)?;
    let x = powers(&data.x, degree)?;
    Ok(Dataset { x, y: data.y })
}

fn many_points(probe: &mut Probe) -> Result<Dataset> {
    let (n, degree) = (probe.count(30, 31..=40), probe.count(6, 7..=9));
    let data = Recipe { n, ..DATA_A }.sample(probe.seed(42))?;
    let x = chebyshev(&(data.x / 2.5)?, degree)?;
    Ok(Dataset { x, y: data.y })
}

/// Columns that are these multiples of one x, so that their zⱼ are in the same proportion.
fn multiples(probe: &mut Probe, factors: &[f64], size_of_y: f64) -> Result<Dataset> {
    let Dataset { x, y } = awkward_data(probe)?;
    let x = with_ones(&x.broadcast_mul(&matrix(factors, 1, factors.len())?)?)?;
    Ok(Dataset {
        x,
        y: (y * size_of_y)?,
    })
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
        ("exactly at minus it", -0.75, 0.75),
        ("a hair past minus it", -0.7500001, 0.75),
        ("tiny numbers", 5e-8, 2e-8),
        ("huge numbers", -5e12, 2e12),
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
    let many = many_points(probe)?;
    let zeros = vec![0.0; many.x.dim(1)?];
    for (label, data, weights, lambda, l1_share) in [
        (
            "an elastic net on five points",
            five_points(probe, 2)?,
            &start[..],
            2.4,
            probe.number(0.75),
        ),
        (
            "a lasso strong enough to drop a term",
            five_points(probe, 2)?,
            &start,
            9.0,
            1.0,
        ),
        ("no L1 share", five_points(probe, 2)?, &start, 3.5, 0.0),
        ("a lasso on Data A, from zero", many, &zeros, 0.8, 1.0),
        (
            "tiny numbers",
            multiples(probe, &[1e-3], 1e-7)?,
            &[0.0, 2e-5],
            1e-10,
            1.0,
        ),
        (
            "huge numbers",
            multiples(probe, &[1e4], -1e7)?,
            &[3e6, 0.0],
            4e10,
            0.9,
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
        ("Data A", many_points(probe)?, 1.0),
        (
            "the largest |z| is in the middle, and y is mostly negative",
            multiples(probe, &[2.0, -4.0, 1.0, 9.0, -3.0, 5.0], -1.0)?,
            probe.number(0.6),
        ),
        (
            "every z is negative and tiny",
            multiples(probe, &[-3.0, -8.0], 1e-7)?,
            1.0,
        ),
        (
            "a tiny L1 share",
            multiples(probe, &[2.0], 1.0)?,
            probe.number(0.005),
        ),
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
        ("a parabola at five λ", 5, 3),
        ("a line at four λ", 4, 2),
        ("a cubic at one λ", 1, 4),
    ] {
        let lambdas = probe.numbers(&[8.0, 2.0, 0.5, 0.1, 0.02][..count]);
        let path: Vec<_> = weights[..count]
            .iter()
            .map(|w| probe.numbers(&w[..p]))
            .collect();
        call!(probe, label, step(&lambdas, &path))?;
    }

    let (lambdas, p) = (probe.numbers(&[0.01, 0.3, 2.0]), probe.count(7, 8..=10));
    let draw = |_| values(&normal(probe.rng(), p, 1)?);
    let path = lambdas.iter().map(draw).collect::<Result<Vec<_>>>()?;
    call!(probe, "many weights, at rising λ", step(&lambdas, &path))
}
