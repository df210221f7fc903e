pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_C, Dataset, Interval, add_noise, chebyshev, linspace, permutation, powers};

use crate::inputs::{awkward_data, awkward_x, scattered};
use probe::{Probe, call};

pub fn to_unit(step: fn(&Tensor, Interval) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    let x = awkward_x(probe)?;
    let interval = Interval::of(&x)?;
    call!(probe, "five points and their own range", step(&x, interval))?;

    let x = probe.column(&[1.25, -1.0, 0.875, 3.5])?;
    let (low, high) = (probe.number(0.5), probe.number(2.0));
    let interval = Interval { low, high };
    call!(probe, "new points, two of them outside", step(&x, interval))?;

    for (label, unit, low, high) in [
        ("a narrow interval below zero", 0.03, -0.06, -0.02),
        ("a wide interval", 1e6, 4e5, 3e6),
    ] {
        let x = (scattered(probe)?.x * unit)?;
        let (low, high) = (probe.number(low), probe.number(high));
        let interval = Interval { low, high };
        call!(probe, label, step(&x, interval))?;
    }
    Ok(())
}

pub fn chebyshev_features(
    step: fn(&Tensor, usize) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, t, degree) in [
        (
            "five points, degree 3",
            &[-0.75, 0.0, 0.25, 0.5, -0.125][..],
            3,
        ),
        ("a high degree", &[-0.3, 0.8], probe.count(25, 20..=24)),
        ("points outside [−1, 1]", &[-1.5, 2.0, 0.6], 4),
        ("degree 2", &[-0.4], 2),
        ("degree 1", &[-0.75, 0.25, 0.5], 1),
        ("degree 0", &[-0.75, 0.25], 0),
    ] {
        let t = probe.column(t)?;
        call!(probe, label, step(&t, degree))?;
    }
    Ok(())
}

pub fn fit_and_predict(
    step: fn(&Dataset, usize, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let data_c = DATA_C.sample(probe.seed(42))?;
    // These points are denser towards both ends. They determine a fit of a degree so high that
    // plain powers of t fail.
    let n = probe.count(70, 71..=80);
    let x = linspace(0.0, std::f64::consts::PI, n)?
        .cos()?
        .affine(0.75, 1.25)?;
    let y = add_noise(&DATA_C.truth(&x)?, DATA_C.sigma, probe.rng())?;
    let crowded = Dataset { x: x.neg()?, y }.take(&permutation(probe.rng(), n))?;
    for (label, train, degree, new_x) in [
        (
            "a parabola on five points",
            awkward_data(probe)?,
            2,
            &[1.0, -1.0, 4.0, -2.5][..],
        ),
        ("degree 25 on Data C", data_c, 25, &[0.7, 1.0, 1.3, 1.7]),
        (
            "degree 45, on negative x in no order",
            crowded,
            45,
            &[-1.6, -0.6, -1.1],
        ),
        ("a cubic, at one new point", scattered(probe)?, 3, &[-3.0]),
        ("degree 0", awkward_data(probe)?, 0, &[2.0, -0.5]),
    ] {
        let new_x = probe.column(new_x)?;
        call!(probe, label, step(&train, degree, &new_x))?;
    }
    Ok(())
}

pub fn plot(step: fn(&Tensor, &Tensor) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let x = awkward_x(probe)?;
    let features = powers(&x, 2)?;
    call!(probe, "three powers of five points", step(&x, &features))?;

    let x = linspace(0.5, probe.number(2.0), probe.count(25, 15..=24))?;
    let features = chebyshev(&Interval::of(&x)?.map(&x)?, probe.count(6, 7..=9))?;
    call!(probe, "Chebyshev features", step(&x, &features))
}
