use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Recipe, powers};

use crate::inputs::{awkward_data, awkward_x};
use probe::{Probe, call};

pub fn penalty(
    step: fn(&Tensor, &Tensor, f64, f64) -> Result<f64>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, weights, q) in [
        ("a parabola, L2", &[3.0, -2.0, 0.5][..], 2.0),
        ("a parabola, L1", &[3.0, -2.0, 0.5], 1.0),
        (
            "a cubic with a term dropped, L1",
            &[-1.5, 0.75, 0.0, -0.25],
            1.0,
        ),
    ] {
        let features = powers(&awkward_x(probe)?, weights.len() - 1)?;
        let (weights, lambda) = (probe.column(weights)?, probe.number(0.3));
        call!(probe, label, step(&features, &weights, lambda, q))?;
    }
    Ok(())
}

pub fn spreads(step: fn(&Tensor, f64) -> Result<Vec<f64>>, probe: &mut Probe) -> Result<()> {
    for (label, degree, q) in [("a parabola, L2", 2, 2.0), ("a cubic, L1", 3, 1.0)] {
        let features = powers(&awkward_x(probe)?, degree)?;
        call!(probe, label, step(&features, q))?;
    }
    Ok(())
}

pub fn fit(
    step: fn(&Tensor, &Tensor, f64, f64) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let mut tenths = Recipe { n: 18, ..DATA_A }.sample(probe.seed(42))?;
    tenths.x = (tenths.x * 10.0)?;
    for (label, data, degree, lambda, q) in [
        (
            "a parabola on five points, L2",
            awkward_data(probe)?,
            2,
            0.3,
            2.0,
        ),
        (
            "a parabola on five points, L1",
            awkward_data(probe)?,
            2,
            0.3,
            1.0,
        ),
        (
            "L1, strong enough to drop a term",
            awkward_data(probe)?,
            2,
            2.5,
            1.0,
        ),
        ("a cubic on Data A, with x times 10", tenths, 3, 0.1, 2.0),
    ] {
        let (features, y, lambda) = (powers(&data.x, degree)?, data.y, probe.number(lambda));
        call!(probe, label, step(&features, &y, lambda, q))?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&[f64], &[f64], &[f64], &[f64]) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, count) in [("five units", 5), ("three units", 3)] {
        let factors = probe.numbers(&[0.01, 0.1, 1.0, 10.0, 100.0][..count]);
        let plain = probe.numbers(&[22.0, 12.0, 3.5, 18.0, 29.0][..count]);
        let (l1, l2) = (
            vec![probe.number(2.5); count],
            vec![probe.number(1.5); count],
        );
        call!(probe, label, step(&factors, &plain, &l1, &l2))?;
    }
    Ok(())
}
