use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Rng, values};

use crate::inputs::{awkward_x, data_a};
use probe::{Probe, call};

pub fn grid(step: fn(f64, f64, usize) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, start, end, n) in [
        ("five points", -1.0, 5.0, probe.count(5, 4..=9)),
        ("just the two ends", 0.5, 2.0, 2),
        ("the grid of Data A", DATA_A.start, DATA_A.end, DATA_A.n),
    ] {
        let (start, end) = (probe.number(start), probe.number(end));
        call!(probe, label, step(start, end, n))?;
    }
    Ok(())
}

pub fn true_curve(step: fn(&[f64], &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, coefficients, x) in [
        (
            "a cubic at five points",
            &[2.0, -3.0, 0.5, 4.0][..],
            awkward_x(probe)?,
        ),
        ("a constant", &[-1.5], awkward_x(probe)?),
        (
            "degree 5",
            &[1.0, 0.0, -2.0, 0.5, 3.0, -0.25],
            awkward_x(probe)?,
        ),
        ("Data A", DATA_A.coefficients, data_a(probe)?.x),
    ] {
        let coefficients = probe.numbers(coefficients);
        call!(probe, label, step(&coefficients, &x))?;
    }
    Ok(())
}

pub fn observe(
    step: fn(&[f64], &Tensor, f64, &mut Rng) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, coefficients, x, sigma) in [
        (
            "a parabola at five points",
            &[2.0, -3.0, 0.5][..],
            awkward_x(probe)?,
            3.0,
        ),
        (
            "Data A",
            DATA_A.coefficients,
            data_a(probe)?.x,
            DATA_A.sigma,
        ),
    ] {
        let (coefficients, sigma) = (probe.numbers(coefficients), probe.number(sigma));
        let mut rng = polyreg::rng(probe.seed(42));
        call!(probe, label, step(&coefficients, &x, sigma, &mut rng))?;
    }
    Ok(())
}

pub fn plot(step: fn(&[f64], &[f64], &[f64]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let data = data_a(probe)?;
    let (x, y, truth) = (
        values(&data.x)?,
        values(&data.y)?,
        values(&DATA_A.truth(&data.x)?)?,
    );
    call!(probe, "Data A", step(&x, &y, &truth))?;

    let x = values(&awkward_x(probe)?)?;
    let y = probe.numbers(&[4.0, 1.5, -1.0, 2.0, 7.5]);
    let truth = probe.numbers(&[3.0, 1.0, 0.5, 1.25, 8.0]);
    call!(probe, "five points", step(&x, &y, &truth))
}
