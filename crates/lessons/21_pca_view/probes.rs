use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{matrix, normal};

use probe::{Probe, call, fields};

fn four_rows(probe: &mut Probe) -> Result<Tensor> {
    let rows = [
        [1.0, -2.0, 10.0],
        [3.0, 0.0, 14.0],
        [-2.0, 5.0, 11.0],
        [6.0, 1.0, 17.0],
    ];
    matrix(&probe.numbers(rows.as_flattened()), 4, 3)
}

/// A symmetric matrix, from the rows of its lower triangle.
fn symmetric(probe: &mut Probe, lower: &[&[f64]]) -> Result<Tensor> {
    let lower: Vec<Vec<f64>> = lower.iter().map(|row| probe.numbers(row)).collect();
    let k = lower.len();
    let entry = |at: usize| lower[(at / k).max(at % k)][(at / k).min(at % k)];
    matrix(&(0..k * k).map(entry).collect::<Vec<_>>(), k, k)
}

/// A direction and its opposite are both right, so each column is turned to begin above zero.
fn turned(directions: Tensor) -> Result<Tensor> {
    let Ok(rows) = directions.to_vec2::<f64>() else {
        return Ok(directions);
    };
    let mut numbers = Vec::new();
    for row in &rows {
        numbers.extend(row.iter().zip(&rows[0]).map(|(v, top)| v * top.signum()));
    }
    matrix(&numbers, rows.len(), directions.dim(1)?)
}

pub fn covariance(step: fn(&Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    let x = four_rows(probe)?;
    call!(probe, "four rows of three inputs", step(&x))?;

    let n = probe.count(12, 8..=20);
    let x = normal(probe.rng(), n, 5)?.affine(3.0, 18.0)?;
    call!(probe, "five thermometers", step(&x))
}

pub fn components(
    step: fn(&Tensor) -> Result<(Tensor, [f64; 2])>,
    probe: &mut Probe,
) -> Result<()> {
    // The diagonals are far apart, so that no hidden run brings two eigenvalues close.
    let three: [&[f64]; 3] = [&[2.0], &[3.0, 16.0], &[-1.0, 2.0, 6.0]];
    let four: [&[f64]; 4] = [
        &[9.0],
        &[1.0, 1.5],
        &[-4.0, 0.5, 24.0],
        &[1.5, 0.0, 2.0, 3.5],
    ];
    for (label, lower) in [("three inputs", &three[..]), ("four inputs", &four)] {
        let covariance = symmetric(probe, lower)?;
        call!(probe, label, step(&covariance), |result| {
            let (directions, shares) = result?;
            Ok(fields! { "directions, signs aside" => turned(directions)?, "shares" => shares })
        })?;
    }
    Ok(())
}

pub fn project(
    step: fn(&Tensor, &Tensor, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let train = four_rows(probe)?;
    let directions = matrix(&[0.6, -0.48, 0.0, 0.8, 0.8, 0.36], 3, 2)?;
    let new_rows = matrix(&probe.numbers(&[4.0, -1.0, 9.0, 0.0, 2.0, 20.0]), 2, 3)?;
    for (label, x) in [("the training rows", &train), ("two new rows", &new_rows)] {
        call!(probe, label, step(x, &train, &directions))?;
    }
    Ok(())
}

pub fn plot(step: fn(&Tensor, &Tensor) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let scores = probe.numbers(&[3.0, 0.5, -4.0, 1.5, 0.0, -2.0, 6.0, -0.25, -1.5, 1.0]);
    let scores = matrix(&scores, 5, 2)?;
    let y = probe.column(&[29.0, 34.0, 25.0, 47.0, 26.0])?;
    call!(probe, "five days", step(&scores, &y))
}
