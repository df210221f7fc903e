pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{matrix, powers};

use crate::inputs::{awkward_data, awkward_x, data_a, first_few, scattered};
use probe::{Probe, call};

pub fn sweep(
    step: fn(&Tensor, &Tensor, &[f64], usize) -> Result<Vec<f64>>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, degree, rates, epochs) in [
        (
            "a parabola on five points",
            awkward_data(probe)?,
            2,
            &[0.01, 0.002, 0.1, 0.03][..],
            probe.count(6, 7..=9),
        ),
        (
            "a cubic on Data A, where one rate overflows",
            data_a(probe)?,
            3,
            &[0.0005, 0.01, 50.0, 0.04, 1e-7],
            probe.count(80, 81..=90),
        ),
        ("a single epoch", scattered(probe)?, 3, &[0.02, 3.0], 1),
    ] {
        let (features, y, rates) = (powers(&data.x, degree)?, data.y, probe.numbers(rates));
        call!(
            probe,
            label,
            step(&features, &y, &rates, epochs),
            |losses| {
                // An overflow shows as infinity or as NaN, depending on the order of a sum.
                let settle = |loss: f64| if loss.is_nan() { f64::INFINITY } else { loss };
                Ok(losses?.into_iter().map(settle).collect::<Vec<_>>())
            }
        )?;
    }
    Ok(())
}

pub fn hessian(step: fn(&Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, features) in [
        ("a parabola on five points", powers(&awkward_x(probe)?, 2)?),
        (
            "two columns, neither of ones",
            matrix(&probe.numbers(&[2.0, -1.0, 0.5, 3.0, -4.0, 0.0]), 3, 2)?,
        ),
        ("a single column", scattered(probe)?.x),
        (
            "more columns than rows",
            powers(&probe.column(&[-1.5, 0.5, 2.0])?, probe.count(4, 5..=6))?,
        ),
    ] {
        call!(probe, label, step(&features))?;
    }
    Ok(())
}

pub fn largest_stable_rate(step: fn(&Tensor) -> Result<f64>, probe: &mut Probe) -> Result<()> {
    // The largest eigenvalue is far above the next, so an answer that iterates also finds it
    // quickly.
    let [a, b, c] = [3.0, -2.0, 8.0].map(|entry| probe.number(entry));
    let hessian = matrix(&[a, b, b, c], 2, 2)?;
    call!(probe, "two weights", step(&hessian))?;

    let [a, b, c, d, e, f] = [2.5, -0.5, 4.0, 6.0, 7.0, 40.0].map(|entry| probe.number(entry));
    let hessian = matrix(&[a, b, c, b, d, e, c, e, f], 3, 3)?;
    call!(probe, "three weights", step(&hessian))?;

    let hessian = probe.column(&[0.25])?;
    call!(probe, "one weight", step(&hessian))?;

    for (label, direction, flattest) in [
        (
            "a very flat bowl",
            probe.numbers(&[0.05, 0.01, -0.02]),
            1e-4,
        ),
        (
            "a very sharp bowl",
            first_few(probe, &[20.0, 700.0, -150.0, 90.0, 40.0, -5.0], 4),
            3.0,
        ),
        (
            "a valley with an almost level floor",
            probe.numbers(&[3.0, 1.5]),
            0.001,
        ),
    ] {
        let p = direction.len();
        let entry =
            |i: usize| direction[i / p] * direction[i % p] + flattest * f64::from(i / p == i % p);
        let hessian = matrix(&Vec::from_iter((0..p * p).map(entry)), p, p)?;
        call!(probe, label, step(&hessian))?;
    }
    Ok(())
}

pub fn plot(step: fn(&[f64], &[f64], f64) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let rates = probe.numbers(&[0.0001, 0.001, 0.01, 0.02, 0.04]);
    let losses = probe.numbers(&[45.0, 14.0, 2.5, 1.5, 9000.0]);
    let limit = probe.number(0.028);
    call!(probe, "five rates", step(&rates, &losses, limit))?;

    let rates = first_few(probe, &[1e-7, 1e-5, 0.003, 0.2, 4.0, 60.0], 3);
    let losses = probe.numbers(&[0.004, 7e5, 2e40, 5e60, 3e80, 8e99][..rates.len()]);
    let limit = probe.number(3e-8);
    call!(
        probe,
        "every rate over the limit",
        step(&rates, &losses, limit)
    )
}
