pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Polynomial, column, evaluate, permutation, values};

use crate::inputs::{awkward_data, awkward_x, data_a, scattered};
use probe::{Probe, call, fields};

pub fn fit(
    step: fn(&Dataset, usize, f64, usize) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, degree, rate, epochs) in [
        (
            "a line on five points",
            awkward_data(probe)?,
            1,
            0.002,
            probe.count(6, 7..=9),
        ),
        (
            "degree 4 on points in no order",
            scattered(probe)?,
            4,
            0.0001,
            3,
        ),
        (
            "a line on Data A",
            data_a(probe)?,
            1,
            0.01,
            probe.count(800, 20..=29),
        ),
        (
            "a rate so large that the loss rises",
            scattered(probe)?,
            2,
            0.4,
            6,
        ),
        ("degree 0", awkward_data(probe)?, 0, 0.1, 4),
    ] {
        let rate = probe.number(rate);
        call!(probe, label, step(&data, degree, rate, epochs))?;
    }
    Ok(())
}

pub fn predict(step: fn(&Tensor, &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, weights, x) in [
        ("a cubic", &[2.0, -3.0, 0.5, 4.0][..], awkward_x(probe)?),
        ("a line", &[1.5, -2.0], awkward_x(probe)?),
        (
            "degree 5",
            &[1.0, 0.0, -2.0, 0.5, 3.0, -0.25],
            scattered(probe)?.x,
        ),
        (
            "a last weight of zero, at one point",
            &[0.5, 3.0, 0.0],
            probe.column(&[-40.0])?,
        ),
        ("a constant", &[-1.5], awkward_x(probe)?),
    ] {
        let weights = probe.column(weights)?;
        call!(probe, label, step(&weights, &x))?;
    }
    Ok(())
}

pub fn compare(
    step: fn(&Dataset, &Dataset, f64, usize) -> Result<(f64, f64)>,
    probe: &mut Probe,
) -> Result<()> {
    let three_points = Dataset {
        x: probe.column(&[-1.0, 0.5, 2.0])?,
        y: probe.column(&[3.0, -0.5, 4.0])?,
    };
    let far_points = Dataset {
        x: probe.column(&[6.0, -5.0])?,
        y: probe.column(&[2.0, 3.5])?,
    };
    let fresh_noise = DATA_A.sample(probe.seed(43))?;
    for (label, train, test, rate, epochs) in [
        (
            "five points, tested on three",
            awkward_data(probe)?,
            three_points,
            0.002,
            6,
        ),
        (
            "Data A, tested on fresh noise",
            data_a(probe)?,
            fresh_noise,
            0.01,
            probe.count(800, 20..=29),
        ),
        (
            "far test points, where the line does better",
            scattered(probe)?,
            far_points,
            0.004,
            probe.count(12, 13..=19),
        ),
    ] {
        let rate = probe.number(rate);
        call!(probe, label, step(&train, &test, rate, epochs), |errors| {
            let (line, cubic) = errors?;
            Ok(fields! { "the line's error" => line, "the cubic's error" => cubic })
        })?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&[f64], &[f64], &[f64], &[f64], &[f64]) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let data = data_a(probe)?;
    let data = data.take(&permutation(probe.rng(), data.x.dim(0)?))?;
    let fitted = |degree| values(&Polynomial::fit(&data.x, &data.y, degree)?.predict(&data.x)?);
    let (x, y, truth) = (
        values(&data.x)?,
        values(&data.y)?,
        values(&DATA_A.truth(&data.x)?)?,
    );
    let (line, cubic) = (fitted(1)?, fitted(3)?);
    call!(
        probe,
        "Data A, shuffled",
        step(&x, &y, &truth, &line, &cubic)
    )?;

    let data = scattered(probe)?;
    let (mut x, y) = (values(&data.x)?, values(&data.y)?);
    x[4] = x[0] - 2e-5;
    let curve = |coefficients| values(&evaluate(coefficients, &column(&x)?)?);
    let (truth, line) = (curve(&[1.0, 0.0, -2.0])?, curve(&[-0.5, 0.0])?);
    let cubic = curve(&[0.5, -3.0, 0.0, 1.0])?;
    call!(
        probe,
        "uneven x, two of them very close",
        step(&x, &y, &truth, &line, &cubic)
    )
}
