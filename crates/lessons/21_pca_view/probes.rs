pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{matrix, normal};

use probe::{Probe, call, fields};

fn five_rows(probe: &mut Probe) -> Result<Tensor> {
    let rows = [
        [1.0, -2.0, 10.0],
        [3.0, 0.0, 14.0],
        [-2.0, 5.0, 11.0],
        [6.0, 1.0, 17.0],
        [2.0, 1.0, 8.0],
    ];
    matrix(&probe.numbers(rows.as_flattened()), 5, 3)
}

/// Readings about 18 degrees from zero.
fn thermometers(probe: &mut Probe, n: usize, k: usize) -> Result<Tensor> {
    Ok(normal(probe.rng(), n, k)?.affine(3.0, 18.0)?)
}

/// A symmetric matrix, from the rows of its lower triangle.
fn symmetric(probe: &mut Probe, lower: &[&[f64]]) -> Result<Tensor> {
    let lower: Vec<Vec<f64>> = lower.iter().map(|row| probe.numbers(row)).collect();
    let k = lower.len();
    let entry = |at: usize| lower[(at / k).max(at % k)][(at / k).min(at % k)];
    matrix(&(0..k * k).map(entry).collect::<Vec<_>>(), k, k)
}

/// A direction and its opposite are both right, so each column gets the sign that makes it begin
/// with a positive number.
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
    let (n, k) = (probe.count(12, 13..=20), probe.count(5, 6..=7));
    let constant = matrix(
        &[2.5, -1.0, 2.5, 3.0, 2.5, 0.0, 2.5, probe.number(6.0)],
        4,
        2,
    )?;
    for (label, x) in [
        ("five rows of three inputs", five_rows(probe)?),
        ("thermometers", thermometers(probe, n, k)?),
        ("fewer rows than inputs", thermometers(probe, 2, k)?),
        ("an input that never varies", constant),
        (
            "tiny numbers, mostly negative",
            (five_rows(probe)? * -1e-4)?,
        ),
    ] {
        call!(probe, label, step(&x))?;
    }
    Ok(())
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
    let two: [&[f64]; 2] = [&[3.0], &[-2.0, 9.0]];
    let many: [&[f64]; 7] = [
        &[40.0],
        &[2.0, 3.0],
        &[-1.0, 0.5, 1.5],
        &[1.5, 0.0, 0.25, 4.0],
        &[6.0, 1.0, -0.5, 1.0, 16.0],
        &[1.0, 0.0, 0.0, 0.5, -1.0, 2.5],
        &[0.5, 0.0, 0.0, 0.0, 0.25, 0.0, 0.5],
    ];
    let k = probe.count(5, 6..=7);
    for (label, lower, size) in [
        ("three inputs", &three[..], 1.0),
        ("four inputs", &four, 1.0),
        ("only two inputs", &two, 1.0),
        ("more inputs", &many[..k], 1.0),
        ("tiny variances", &three, 1e-5),
        ("huge variances", &four, 1e4),
    ] {
        let covariance = (symmetric(probe, lower)? * size)?;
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
    let train = five_rows(probe)?;
    let directions = matrix(&[0.6, -0.48, 0.0, 0.8, 0.8, 0.36], 3, 2)?;
    let new_rows = matrix(&probe.numbers(&[4.0, -1.0, 9.0, 0.0, 2.0, 20.0]), 2, 3)?;
    for (label, x) in [
        ("the training rows", &train),
        ("two new rows", &new_rows),
        (
            "as many new rows as training rows",
            &thermometers(probe, 5, 3)?,
        ),
        ("one new row", &thermometers(probe, 1, 3)?),
    ] {
        call!(probe, label, step(x, &train, &directions))?;
    }

    let (m, n, k) = (
        probe.count(12, 13..=20),
        probe.count(8, 9..=11),
        probe.count(5, 6..=7),
    );
    let mut frozen = |rows| anyhow::Ok((thermometers(probe, rows, k)? - 30.0)?);
    let (train, x) = (frozen(m)?, frozen(n)?);
    // These are two columns of a reflection matrix, negated, so they have length 1 and are
    // orthogonal.
    let entry = |at: usize| 2.0 / k as f64 - f64::from(at / 2 == at % 2);
    let directions = matrix(&(0..2 * k).map(entry).collect::<Vec<_>>(), k, 2)?;
    call!(
        probe,
        "thermometers in a frost",
        step(&x, &train, &directions)
    )
}

pub fn plot(step: fn(&Tensor, &Tensor) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let scores = probe.numbers(&[3.0, 0.5, -4.0, 1.5, 0.0, -2.0, 6.0, -0.25, -1.5, 1.0]);
    let scores = matrix(&scores, 5, 2)?;
    let y = probe.column(&[29.0, 34.0, 25.0, 47.0, 26.0])?;
    call!(probe, "five days", step(&scores, &y))?;

    let n = probe.count(8, 9..=14);
    let (scores, y) = (normal(probe.rng(), n, 2)?, normal(probe.rng(), n, 1)?);
    call!(probe, "random days", step(&scores, &y))
}
