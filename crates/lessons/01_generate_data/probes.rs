pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Rng, values};
use record::Value;

use crate::inputs::{awkward_x, data_a, scattered};
use probe::{Probe, Recorded, call};

pub fn grid(step: fn(f64, f64, usize) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, start, end, n) in [
        ("five points", -2.0, 4.0, probe.count(5, 6..=9)),
        ("just the two ends", 0.5, 3.0, 2),
        (
            "the grid of Data A",
            DATA_A.start,
            DATA_A.end,
            probe.count(DATA_A.n, 30..=50),
        ),
        ("a tiny range", 2e-6, 9e-6, 8),
        ("from a larger number to a smaller", 3000.0, -600.0, 4),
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
            scattered(probe)?.x,
        ),
        (
            "degree 9 at one point",
            &[0.0, 3.0, -1.0, 0.5, 0.0, 0.25, -0.1, 0.02, 0.003, 2e-9],
            probe.column(&[-6.0])?,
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
            2.5,
        ),
        (
            "Data A",
            DATA_A.coefficients,
            data_a(probe)?.x,
            DATA_A.sigma,
        ),
        ("very little noise", &[0.5, 2.0], scattered(probe)?.x, 1e-5),
    ] {
        let (coefficients, sigma) = (probe.numbers(coefficients), probe.number(sigma));
        let mut rng = polyreg::rng(probe.seed(42));
        let unused = rng.clone();
        let step = |coefficients, x, sigma, rng: &mut Rng| {
            (step(coefficients, x, sigma, rng), *rng == unused)
        };
        call!(
            probe,
            label,
            step(&coefficients, &x, sigma, &mut rng),
            |(y, unmoved)| {
                let y = y?;
                Ok(match unmoved {
                    false => y.record(),
                    true => Value::Exact("a result for which nothing was drawn from `rng`".into()),
                })
            }
        )?;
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
    let truth = probe.numbers(&[3.0, 1.0, -0.5, 1.25, 8.0]);
    call!(probe, "five points", step(&x, &y, &truth))
}
