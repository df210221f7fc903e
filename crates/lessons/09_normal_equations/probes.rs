use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, column, linspace, matrix, powers};

use crate::inputs::{awkward_data, awkward_x};
use probe::{Probe, call, fields};

type NormalEquations = fn(&Tensor, &Tensor) -> Result<(Tensor, Tensor)>;

pub fn normal_equations(step: NormalEquations, probe: &mut Probe) -> Result<()> {
    let data = awkward_data(probe)?;
    for (label, features, y) in [
        ("a parabola on five points", powers(&data.x, 2)?, data.y),
        (
            "two columns, neither of ones",
            matrix(&probe.numbers(&[2.0, -1.0, 0.5, 3.0, -4.0, 0.0]), 3, 2)?,
            probe.column(&[1.5, -2.0, 5.0])?,
        ),
    ] {
        call!(probe, label, step(&features, &y), |result| {
            let (a, b) = result?;
            Ok(fields! { "A" => a, "b" => b })
        })?;
    }
    Ok(())
}

type BackSubstitute = fn(&[Vec<f64>], &[f64]) -> Result<Vec<f64>>;

pub fn back_substitute(step: BackSubstitute, probe: &mut Probe) -> Result<()> {
    let rows = [[2.0, -1.0, 3.0], [0.0, -4.0, 0.5], [0.0, 0.0, 5.0]];
    let upper = rows.map(|row| probe.numbers(&row));
    let b = probe.numbers(&[7.0, -11.0, 10.0]);
    call!(probe, "three unknowns", step(&upper, &b))?;

    let (upper, b) = ([probe.numbers(&[-4.0])], probe.numbers(&[6.0]));
    call!(probe, "one unknown", step(&upper, &b))
}

pub fn solve(
    step: fn(&Tensor, &Tensor) -> Result<Option<Tensor>>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, a, b) in [
        (
            "three equations that need no swap",
            &[8.0, -1.0, 2.0, 2.0, 6.0, -1.5, -1.0, 0.5, 4.0][..],
            &[3.0, -7.0, 5.0][..],
        ),
        ("a zero in the corner", &[0.0, 2.0, -3.0, 1.0], &[4.0, 5.0]),
        (
            "a swap in each column",
            &[1.0, 5.0, -1.0, -0.5, 1.0, 6.0, 4.0, 2.0, 0.5],
            &[2.0, -3.0, 9.0],
        ),
        (
            "a tiny number in the corner",
            &[3e-11, 0.7, 1.3, 0.9],
            &[0.3, 2.3],
        ),
        (
            "tiny numbers throughout, but not singular",
            &[4e-15, 1e-15, -2e-15, 3e-15],
            &[6e-15, 4e-15],
        ),
        ("one equation", &[-4.0], &[6.0]),
    ] {
        let (a, b) = (
            matrix(&probe.numbers(a), b.len(), b.len())?,
            probe.column(b)?,
        );
        call!(probe, label, step(&a, &b))?;
    }
    let (a, b) = (powers(&awkward_x(probe)?, 4)?, awkward_data(probe)?.y);
    call!(probe, "degree 4 through five points", step(&a, &b))?;

    // What comes of dividing by a rounding error is anyone's guess, so only the verdict counts.
    let s = probe.number(-50.0);
    let [u, v] = [[0.7, -1.3, 2.9], [1.1, 0.3, -0.6]].map(|row| probe.numbers(&row));
    let mix = u.iter().zip(&v).map(|(u, v)| 0.3 * u + 0.9 * v).collect();
    for (label, a, p) in [
        (
            "one row is twice the other",
            vec![s, 2.0 * s, 2.0 * s, 4.0 * s],
            2,
        ),
        ("one row is a mix of the others", [u, v, mix].concat(), 3),
        ("all zeros", vec![0.0; 4], 2),
        (
            "a pivot just under the limit",
            vec![s, 0.0, 0.0, 0.8e-12 * s],
            2,
        ),
        (
            "a pivot just over the limit",
            vec![s, 0.0, 0.0, 1.2e-12 * s],
            2,
        ),
    ] {
        let (a, b) = (matrix(&a, p, p)?, column(&[1.0, 3.0, -2.0][..p])?);
        call!(probe, label, step(&a, &b), |solution| {
            Ok(fields! { "solution.is_none()" => solution?.is_none() })
        })?;
    }
    Ok(())
}

type Plot = fn(&Dataset, &Tensor, &[Vec<f64>]) -> Result<Figure>;

pub fn plot(step: Plot, probe: &mut Probe) -> Result<()> {
    let (data, grid) = (awkward_data(probe)?, linspace(-2.5, 3.5, 13)?);
    let fits = [
        probe.numbers(&[2.5, 0.75]),
        probe.numbers(&[0.5, -0.25, 0.8, 0.05]),
    ];
    call!(probe, "a line and a cubic", step(&data, &grid, &fits))
}
