pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, Interval, Polynomial, column, linspace, normal, uniform, values};

use crate::outcome::ok_or_err;
use probe::{Probe, call, fields};

fn six_points(probe: &mut Probe) -> Result<Dataset> {
    Ok(Dataset {
        x: probe.column(&[4.0, 0.0, 1.5, 9.0, 0.25, 6.0])?,
        y: probe.column(&[3.5, 1.0, 5.0, 7.5, -0.5, 6.0])?,
    })
}

fn random_points(probe: &mut Probe, low: f64, high: f64) -> Result<Dataset> {
    let n = probe.count(25, 26..=35);
    Ok(Dataset {
        x: uniform(probe.rng(), low, high, n)?,
        y: normal(probe.rng(), n, 1)?,
    })
}

pub fn derived_features(step: fn(&Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, x) in [
        (
            "five points, one of them 0",
            probe.column(&[4.0, 0.0, 0.25, 9.0, 1.5])?,
        ),
        ("a huge x and a tiny one", probe.column(&[2500.0, 4e-9])?),
        ("one point", probe.column(&[2.0])?),
        ("random points", random_points(probe, 0.0, 10.0)?.x),
    ] {
        call!(probe, label, step(&x))?;
    }

    for (label, x) in [
        ("a negative x", &[1.0, -0.01, 4.0][..]),
        ("a negative x first", &[-3.0, 2.0, 0.0, 5.0]),
        ("a negative x last", &[6.0, 0.0, 2.0, 1.5, -2.0]),
        ("an x just below 0", &[2.0, -4e-9]),
    ] {
        let x = probe.column(x)?;
        call!(probe, label, step(&x), ok_or_err)?;
    }
    Ok(())
}

pub fn fit_and_predict(
    step: fn(&Dataset, &Tensor) -> Result<(Tensor, Tensor)>,
    probe: &mut Probe,
) -> Result<()> {
    let count = probe.count(5, 7..=9);
    for (label, train, new_x) in [
        ("six points", six_points(probe)?, &[16.0, 2.0][..]),
        (
            "random points",
            random_points(probe, 0.5, 10.0)?,
            &[5.0, 0.0, 30.0, 12.0, 0.25, 7.0, 18.0, 1.5, 3.0][..count],
        ),
        (
            "as many new x as points, where sin x is mostly negative",
            Dataset {
                x: probe.column(&[4.5, 0.25, 5.5, 3.5, 11.0, 2.0])?,
                ..six_points(probe)?
            },
            &[1.0, 2.0, 3.0, 5.0, 8.0, 13.0],
        ),
    ] {
        let new_x = probe.column(new_x)?;
        call!(probe, label, step(&train, &new_x), |result| {
            let (weights, prediction) = result?;
            Ok(fields! { "weights" => weights, "prediction" => prediction })
        })?;
    }
    Ok(())
}

pub fn inside_and_outside(
    step: fn(&Tensor, &Dataset, Interval) -> Result<(f64, f64)>,
    probe: &mut Probe,
) -> Result<()> {
    let (low, high) = (probe.number(2.0), probe.number(6.0));
    let scattered = values(&random_points(probe, -8.0, 8.0)?.x)?;
    for (label, x, low, high) in [
        (
            "rows on both sides",
            vec![3.0, 8.0, 0.5, 4.0, 5.0],
            low,
            high,
        ),
        (
            "rows at the very ends",
            vec![high, 9.0, low, 4.0, 12.0],
            low,
            high,
        ),
        (
            "rows just beyond the ends",
            vec![low - 1e-9, 4.0, high + 1e-9, 9.0],
            low,
            high,
        ),
        ("no row above the range", vec![0.5, 3.0, 4.5], low, high),
        (
            "a range below 0",
            [&[-4.0, 4.0], &scattered[..]].concat(),
            -high,
            -low,
        ),
    ] {
        let seen = Interval { low, high };
        let mut repeated = |numbers: [f64; 5]| probe.column(&numbers.repeat(x.len())[..x.len()]);
        let y = repeated([4.0, 1.5, -1.0, 2.0, 7.5])?;
        let prediction = repeated([3.0, 6.5, -4.0, 2.5, 5.5])?;
        let test = Dataset { x: column(&x)?, y };
        call!(probe, label, step(&prediction, &test, seen), |errors| {
            let (inside, outside) = errors?;
            Ok(fields! { "inside" => inside, "outside" => outside })
        })?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&Dataset, &Tensor, &Tensor, &Polynomial) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, degree, start, n) in [
        ("against a cubic", 3, 0.0, probe.count(25, 26..=35)),
        ("against a line", 1, 0.5, 4),
    ] {
        let (train, grid) = (six_points(probe)?, linspace(start, 12.0, n)?);
        let derived = grid.sqrt()?.affine(probe.number(2.5), -3.0)?;
        // `rival` is fitted to other y, so that an answer which fits `train` again draws a
        // different curve.
        let rival = Polynomial::fit(&train.x, &(&train.y - 3.5)?, degree)?;
        call!(probe, label, step(&train, &grid, &derived, &rival))?;
    }
    Ok(())
}
