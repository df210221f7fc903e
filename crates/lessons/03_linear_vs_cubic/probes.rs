use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Polynomial, permutation, values};

use crate::inputs::{awkward_data, awkward_x, data_a};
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
            probe.count(6, 4..=9),
        ),
        (
            "degree 4 on five points",
            awkward_data(probe)?,
            4,
            0.0001,
            5,
        ),
        (
            "a line on Data A",
            data_a(probe)?,
            1,
            0.01,
            probe.either(800, 30),
        ),
    ] {
        let rate = probe.number(rate);
        call!(probe, label, step(&data, degree, rate, epochs))?;
    }
    Ok(())
}

pub fn predict(step: fn(&Tensor, &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, weights) in [
        ("a cubic", &[2.0, -3.0, 0.5, 4.0][..]),
        ("a line", &[1.5, -2.0]),
        ("degree 5", &[1.0, 0.25, -2.0, 0.5, 3.0, -0.25]),
    ] {
        let (weights, x) = (probe.column(weights)?, awkward_x(probe)?);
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
            probe.either(800, 30),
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
    )
}
