pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, column, linspace, matrix, permutation, powers, take_rows, uniform, values};

use crate::inputs::{awkward_data, awkward_x, scattered};
use probe::{Probe, call, fields};

type NormalEquations = fn(&Tensor, &Tensor) -> Result<(Tensor, Tensor)>;

pub fn normal_equations(step: NormalEquations, probe: &mut Probe) -> Result<()> {
    let (data, more) = (awkward_data(probe)?, scattered(probe)?);
    for (label, features, y) in [
        ("a parabola on five points", powers(&data.x, 2)?, data.y),
        (
            "two columns, neither of ones",
            matrix(&probe.numbers(&[2.0, -1.0, 0.5, 3.0, -4.0, 0.0]), 3, 2)?,
            probe.column(&[1.5, -2.0, 5.0])?,
        ),
        ("a cubic on points in no order", powers(&more.x, 3)?, more.y),
        (
            "more columns than rows",
            powers(&probe.column(&[-1.5, 0.5])?, 4)?,
            probe.column(&[3.0, -2.5])?,
        ),
    ] {
        call!(probe, label, step(&features, &y), |result| {
            let (a, b) = result?;
            Ok(fields! { "A" => a, "b" => b })
        })?;
    }
    Ok(())
}

/// An upper triangular matrix whose diagonal is large, and negative in every other row.
fn triangle(probe: &mut Probe, p: usize) -> Result<Vec<Vec<f64>>> {
    let mut rows = Vec::new();
    for i in 0..p {
        let mut row = values(&uniform(probe.rng(), -4.0, 4.0, p)?)?;
        row[..i].fill(0.0);
        row[i] = probe.number([-3.0, 2.5][i % 2]);
        rows.push(row);
    }
    Ok(rows)
}

type BackSubstitute = fn(&[Vec<f64>], &[f64]) -> Result<Vec<f64>>;

pub fn back_substitute(step: BackSubstitute, probe: &mut Probe) -> Result<()> {
    let rows = [[2.0, -1.0, 3.0], [0.0, -4.0, 0.5], [0.0, 0.0, 5.0]];
    let upper = rows.map(|row| probe.numbers(&row));
    let b = probe.numbers(&[7.0, -11.0, 10.0]);
    call!(probe, "three unknowns", step(&upper, &b))?;

    let (upper, b) = ([probe.numbers(&[-4.0])], probe.numbers(&[6.0]));
    call!(probe, "one unknown", step(&upper, &b))?;

    let upper = [[3e8, -1e8], [0.0, -2e-9]].map(|row| probe.numbers(&row));
    let b = probe.numbers(&[5e8, 7e-9]);
    call!(probe, "a huge row and a tiny one", step(&upper, &b))?;

    let p = probe.count(5, 6..=7);
    let mut upper = triangle(probe, p)?;
    let mut b = values(&uniform(probe.rng(), -9.0, 9.0, p)?)?;
    (upper[0][1], upper[1][3], b[2], b[p - 1]) = (0.0, 0.0, 0.0, 0.0);
    call!(probe, "more unknowns, and some zeros", step(&upper, &b))
}

type Solve = fn(&Tensor, &Tensor) -> Result<Option<Tensor>>;

pub fn solve(step: Solve, probe: &mut Probe) -> Result<()> {
    small_systems(step, probe)?;
    larger_systems(step, probe)?;
    at_the_limit(step, probe)
}

/// A poor choice of pivot changes the result only if that pivot is tiny. So in some of these
/// systems, every candidate but the best is tiny.
fn small_systems(step: Solve, probe: &mut Probe) -> Result<()> {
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
            "the only good pivot in the middle row",
            &[0.0, 2.0, 1.0, -3.0, 1.0, 0.5, 1e-14, -1.0, 4.0],
            &[7.0, 2.0, 10.0],
        ),
        (
            "the only good pivot in the last row",
            &[0.0, 2.0, 1.0, 1e-14, -1.0, 4.0, 0.3, 1.0, 0.5],
            &[7.0, 10.0, 2.0],
        ),
        (
            "the good pivot below a zero",
            &[1e-14, -1.0, 4.0, 0.0, 2.0, 1.0, -6.0, 1.0, 0.5],
            &[10.0, 7.0, 2.0],
        ),
        (
            "a tiny pivot that is over the limit, in the second column",
            &[2.0, 1.0, -1.0, 0.0, 4e-11, 0.7, 0.0, -1.3, 0.9],
            &[1.5, 0.3, 2.3],
        ),
        (
            "a good pivot between two that are barely over the limit",
            &[3e-11, 0.7, 1.1, -1.3, 0.9, 0.6, 5e-11, -0.8, 0.4],
            &[0.3, 2.3, -1.7],
        ),
        (
            "the only good pivot in the first row",
            &[-3.0, 1.0, 0.5, 0.0, 2.0, 1.0, 1e-14, -1.0, 4.0],
            &[2.0, 7.0, 10.0],
        ),
        (
            "a zero that elimination leaves",
            &[4.0, 8.0, 1.0, 2.0, 4.0, 3.0, 1.0, -1.0, 2.0],
            &[3.0, -2.0, 7.0],
        ),
        (
            "a zero between two entries of a column",
            &[4.0, 1.0, -2.0, 0.0, 3.0, 1.0, -4.0, 0.5, 5.0],
            &[0.0, 2.0, -6.0],
        ),
        (
            "one equation in far smaller units",
            &[3.0, -2.0, 4e-8, 5e-8],
            &[1.5, 7e-8],
        ),
        (
            "tiny numbers throughout, but not singular",
            &[4e-15, 1e-15, -2e-15, 3e-15],
            &[6e-15, 4e-15],
        ),
        (
            "tiny numbers throughout, and a swap",
            &[0.0, 3e-15, 4e-15, 1e-15],
            &[6e-15, -5e-15],
        ),
        (
            "huge numbers throughout, and a swap",
            &[0.0, 3e15, 4e15, 1e15],
            &[-6e15, 5e15],
        ),
        ("one equation", &[-4.0], &[6.0]),
    ] {
        // A hidden run multiplies whole rows, so that elimination still produces the same zeros.
        let factors = probe.column(&vec![1.0; b.len()])?;
        let a = matrix(a, b.len(), b.len())?.broadcast_mul(&factors)?;
        let b = probe.column(b)?;
        call!(probe, label, step(&a, &b))?;
    }
    Ok(())
}

fn larger_systems(step: Solve, probe: &mut Probe) -> Result<()> {
    let (a, b) = (powers(&awkward_x(probe)?, 4)?, awkward_data(probe)?.y);
    call!(probe, "degree 4 through five points", step(&a, &b))?;

    for p in [probe.count(6, 7..=8), probe.count(9, 10..=11)] {
        let upper = matrix(&triangle(probe, p)?.concat(), p, p)?;
        let specks = uniform(probe.rng(), -1e-13, 1e-13, p * p)?.reshape((p, p))?;
        let a = take_rows(&(upper + specks)?, &permutation(probe.rng(), p))?;
        let b = uniform(probe.rng(), -9.0, 9.0, p)?;
        call!(
            probe,
            "one good pivot in each column, in shuffled rows",
            step(&a, &b)
        )?;
    }
    Ok(())
}

/// The solution of a nearly singular system depends on rounding, so this records only whether the
/// step calls the system singular.
fn at_the_limit(step: Solve, probe: &mut Probe) -> Result<()> {
    // This is a power of two, so that every way of comparing with the limit is exact.
    let s = -f64::from(1 << probe.count(6, 7..=12));
    let (under, at, over) = (0.95e-12 * s, 1e-12 * s, 1.05e-12 * s);
    let half = -0.5 * s;
    let [u, v] = [[0.7, -1.3, 2.9], [1.1, 0.3, -0.6]].map(|row| probe.numbers(&row));
    let mix = u.iter().zip(&v).map(|(u, v)| 0.3 * u + 0.9 * v).collect();
    let in_the_middle = |pivot| vec![half, half, 0.0, 0.0, pivot, s, 0.0, 0.0, half];
    let first_column = |a, b, c| vec![a, s, 0.0, b, 0.0, s, c, half, half];
    for (label, a) in [
        (
            "one row is twice the other",
            vec![s, 2.0 * s, 2.0 * s, 4.0 * s],
        ),
        ("one row is a mix of the others", [u, v, mix].concat()),
        ("all zeros", vec![0.0; 4]),
        ("a pivot just under the limit", vec![s, 0.0, 0.0, under]),
        ("a pivot just over the limit", vec![s, 0.0, 0.0, over]),
        ("a pivot exactly at the limit", vec![s, 0.0, 0.0, at]),
        (
            "the first pivot just under the limit",
            vec![under, half, 0.0, s],
        ),
        (
            "just under the limit, after a swap",
            vec![0.0, under, s, half],
        ),
        (
            "the middle pivot just under the limit",
            in_the_middle(under),
        ),
        ("the middle pivot just over the limit", in_the_middle(over)),
        (
            "only the first of three rivals is over the limit",
            first_column(over, under, under),
        ),
        (
            "only the second of three rivals is over the limit",
            first_column(under, over, under),
        ),
        (
            "only the last of three rivals is over the limit",
            first_column(under, under, over),
        ),
        (
            "just over the limit, after an entry has grown",
            vec![s, s, 0.0, -s, s, 0.0, 0.0, 0.0, over],
        ),
    ] {
        let p = a.len().isqrt();
        let (a, b) = (matrix(&a, p, p)?, column(&[1.0, 3e4, -2.0][..p])?);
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
    call!(probe, "a line and a cubic", step(&data, &grid, &fits))?;

    let (data, grid) = (scattered(probe)?, awkward_x(probe)?);
    let fits = [&[0.5, -1.0, 0.0][..], &[1.5], &[-2.0, 0.25, 0.75]].map(|fit| probe.numbers(fit));
    call!(
        probe,
        "a constant, and two fits of degree 2",
        step(&data, &grid, &fits)
    )
}
