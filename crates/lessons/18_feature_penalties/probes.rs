pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, matrix, powers};

use crate::inputs::{awkward_data, awkward_x};
use probe::{Probe, call};

/// Some points of Data A, with x multiplied by `factor`.
fn in_unit(probe: &mut Probe, factor: f64) -> Result<Dataset> {
    let n = probe.count(18, 19..=26);
    let Dataset { x, y } = Recipe { n, ..DATA_A }.sample(probe.seed(42))?;
    Ok(Dataset {
        x: (x * factor)?,
        y,
    })
}

/// The five points, turned about the origin, so that the means of x and y are negative.
fn turned(probe: &mut Probe) -> Result<Dataset> {
    let Dataset { x, y } = awkward_data(probe)?;
    Ok(Dataset {
        x: x.neg()?,
        y: y.neg()?,
    })
}

pub fn penalty(
    step: fn(&Tensor, &Tensor, f64, f64) -> Result<f64>,
    probe: &mut Probe,
) -> Result<()> {
    let (x, tiny, huge) = (
        awkward_x(probe)?,
        in_unit(probe, 1e-4)?.x,
        in_unit(probe, 1e4)?.x,
    );
    for (label, x, weights, lambda, q) in [
        ("a parabola, L2", &x, &[3.0, -2.0, 0.5][..], 0.3, 2.0),
        ("a parabola, L1", &x, &[3.0, -2.0, 0.5], 0.3, 1.0),
        (
            "a cubic with a term dropped, L1",
            &turned(probe)?.x,
            &[-1.5, 0.75, 0.0, -0.25],
            4.5,
            1.0,
        ),
        (
            "tiny weights on huge x, L2",
            &huge,
            &[3.0, -2e-4, 5e-9, 3e-13],
            0.05,
            2.0,
        ),
        (
            "a huge weight on tiny x, L1",
            &tiny,
            &[3.0, -2e4],
            0.05,
            1.0,
        ),
    ] {
        let features = powers(x, weights.len() - 1)?;
        let (weights, lambda) = (probe.column(weights)?, probe.number(lambda));
        call!(probe, label, step(&features, &weights, lambda, q))?;
    }
    Ok(())
}

pub fn spreads(step: fn(&Tensor, f64) -> Result<Vec<f64>>, probe: &mut Probe) -> Result<()> {
    let constant = matrix(&[1.0, 2.5, -1.0, 1.0, 2.5, probe.number(4.0)], 2, 3)?;
    for (label, features, q) in [
        ("a parabola, L2", powers(&awkward_x(probe)?, 2)?, 2.0),
        ("a cubic, L1", powers(&turned(probe)?.x, 3)?, 1.0),
        ("tiny x, L1", powers(&in_unit(probe, 1e-4)?.x, 2)?, 1.0),
        ("huge x, L2", powers(&in_unit(probe, 1e4)?.x, 4)?, 2.0),
        ("a constant column, L1", constant, 1.0),
    ] {
        call!(probe, label, step(&features, q))?;
    }
    Ok(())
}

pub fn fit(
    step: fn(&Tensor, &Tensor, f64, f64) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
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
        (
            "a cubic on Data A, with x times 10",
            in_unit(probe, 10.0)?,
            3,
            0.1,
            2.0,
        ),
        (
            "a line, with x times 10,000, L1",
            in_unit(probe, 1e4)?,
            1,
            0.7,
            1.0,
        ),
        ("a tiny λ, L2", turned(probe)?, 1, 2e-5, 2.0),
        ("small x, L2", in_unit(probe, 0.018)?, 2, 0.01, 2.0),
        ("tiny x, L1", in_unit(probe, 5e-4)?, 2, 0.1, 1.0),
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
    for (label, count) in [("five units", 5), ("fewer units", probe.count(2, 3..=4))] {
        let factors = probe.numbers(&[0.01, 0.1, 1.0, 10.0, 100.0][..count]);
        let plain = probe.numbers(&[22.0, 12.0, 3.5, 18.0, 29.0][..count]);
        // No list is constant, so that an answer cannot draw a line from one entry alone.
        let l1 = probe.numbers(&[2.5, 2.6, 2.4, 2.7, 2.3][..count]);
        let l2 = probe.numbers(&[1.5, 1.4, 1.7, 1.6, 1.3][..count]);
        call!(probe, label, step(&factors, &plain, &l1, &l2))?;
    }
    Ok(())
}
