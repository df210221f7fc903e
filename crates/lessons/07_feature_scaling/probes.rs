use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Scaler, matrix, powers};

use crate::inputs::{awkward_x, data_a};
use probe::{Probe, call, fields};

pub fn fit_scaler(step: fn(&Tensor) -> Result<Scaler>, probe: &mut Probe) -> Result<()> {
    // Eighths on four rows, so that every way of averaging the constant is exact.
    let constant = (probe.number(2.5) * 8.0).round() / 8.0;
    let rows = [0.001, -0.004, 0.0, 0.007].map(|small| [constant, probe.number(small)]);
    for (label, columns) in [
        (
            "x and x² of five points",
            powers(&awkward_x(probe)?, 2)?.narrow(1, 1, 2)?,
        ),
        (
            "a constant column and a small one",
            matrix(rows.as_flattened(), 4, 2)?,
        ),
        (
            "x, x² and x³ of Data A",
            powers(&data_a(probe)?.x, 3)?.narrow(1, 1, 3)?,
        ),
    ] {
        let columns = columns.contiguous()?;
        call!(probe, label, step(&columns))?;
    }
    Ok(())
}

type Standardise = fn(&Tensor, &Tensor) -> Result<(Tensor, Tensor)>;

pub fn standardise(step: Standardise, probe: &mut Probe) -> Result<()> {
    for (label, train, test, degree) in [
        (
            "a parabola: four training rows, two test rows",
            probe.column(&[-2.0, 0.0, 1.5, 3.0])?,
            probe.column(&[0.5, 4.0])?,
            2,
        ),
        (
            "a line: five training rows, three test rows",
            awkward_x(probe)?,
            probe.column(&[-3.0, 1.0, 6.0])?,
            1,
        ),
    ] {
        let (train, test) = (powers(&train, degree)?, powers(&test, degree)?);
        call!(probe, label, step(&train, &test), |result| {
            let (train, test) = result?;
            Ok(fields! { "train" => train, "test" => test })
        })?;
    }
    Ok(())
}

pub fn unscale(step: fn(&Tensor, &Scaler) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, weights, mean, scale) in [
        ("a line", &[7.0, 3.0][..], &[4.0][..], &[2.0][..]),
        (
            "a cubic",
            &[1.5, -2.0, 6.0, 0.5],
            &[-0.5, 3.0, 0.25],
            &[0.5, 4.0, 10.0],
        ),
    ] {
        let scaler = Scaler {
            mean: matrix(&probe.numbers(mean), 1, mean.len())?,
            scale: matrix(&probe.numbers(scale), 1, scale.len())?,
        };
        let weights = probe.column(weights)?;
        call!(probe, label, step(&weights, &scaler))?;
    }
    Ok(())
}

pub fn plot(step: fn(&[[f64; 2]], [f64; 2]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let mut vary = |weights: [f64; 2]| weights.map(|weight| probe.number(weight));
    let path = [[0.0, 0.0], [2.0, 4.5], [1.0, -0.5], [3.0, 3.5], [2.5, 0.5]].map(&mut vary);
    let best = vary([5.0, 1.0]);
    call!(probe, "a zigzag of four updates", step(&path, best))
}
