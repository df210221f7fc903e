use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, Interval, Polynomial, column, linspace, normal, uniform};

use probe::{Probe, call, fields};

fn six_points(probe: &mut Probe) -> Result<Dataset> {
    Ok(Dataset {
        x: probe.column(&[4.0, 0.0, 1.5, 9.0, 0.25, 6.0])?,
        y: probe.column(&[3.5, 1.0, 5.0, 7.5, -0.5, 6.0])?,
    })
}

pub fn derived_features(step: fn(&Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    let x = probe.column(&[4.0, 0.0, 0.25, 9.0])?;
    call!(probe, "four points, one of them 0", step(&x))?;

    let x = probe.column(&[100.0, 2.0])?;
    call!(probe, "two points", step(&x))?;

    let x = probe.column(&[1.0, -0.01, 4.0])?;
    call!(probe, "a negative x", step(&x), |result| {
        Ok(fields! { "whether it is an error" => result.is_err() })
    })
}

pub fn fit_and_predict(
    step: fn(&Dataset, &Tensor) -> Result<(Tensor, Tensor)>,
    probe: &mut Probe,
) -> Result<()> {
    let scattered = Dataset {
        x: uniform(probe.rng(), 0.0, 10.0, 25)?,
        y: normal(probe.rng(), 25, 1)?,
    };
    for (label, train, new_x) in [
        ("six points", six_points(probe)?, &[2.0, 16.0][..]),
        ("25 random points", scattered, &[0.0, 5.0, 12.0, 30.0]),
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
    let seen = Interval { low, high };
    for (label, x) in [
        ("rows on both sides", &[3.0, 8.0, 0.5, 4.0, 5.0][..]),
        ("rows at the very ends", &[high, 9.0, low, 4.0, 12.0]),
    ] {
        let y = probe.column(&[4.0, 1.5, -1.0, 2.0, 7.5])?;
        let test = Dataset { x: column(x)?, y };
        let prediction = probe.column(&[3.0, 6.5, -4.0, 2.5, 5.5])?;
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
    for (label, degree, n) in [("against a cubic", 3, 25), ("against a line", 1, 4)] {
        let (train, grid) = (six_points(probe)?, linspace(0.0, 12.0, n)?);
        let derived = (grid.sqrt()? * probe.number(2.5))?;
        let rival = Polynomial::fit(&train.x, &train.y, degree)?;
        call!(probe, label, step(&train, &grid, &derived, &rival))?;
    }
    Ok(())
}
