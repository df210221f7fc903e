pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use polyreg::matrix;

use probe::{Probe, call};

const FIRST: [f64; 6] = [4.0, -1.0, 0.0, 2.5, 7.0, -3.0];
const SECOND: [f64; 6] = [2.0, 5.0, -3.5, 1.5, 0.0, -6.0];

/// A tensor of this shape, which goes through `numbers` as often as it needs to.
fn filled(probe: &mut Probe, numbers: &[f64], (n, p): (usize, usize)) -> Result<Tensor> {
    let number = |i: usize| numbers[i % numbers.len()] + (i / numbers.len()) as f64;
    matrix(
        &probe.numbers(&Vec::from_iter((0..n * p).map(number))),
        n,
        p,
    )
}

fn shapes(probe: &mut Probe) -> [(&'static str, (usize, usize)); 4] {
    let larger = (probe.count(7, 6..=9), probe.count(4, 4..=5));
    [
        ("two rows and three columns", (2, 3)),
        ("one column", (3, 1)),
        ("one row", (1, 2)),
        ("a larger table", larger),
    ]
}

fn with_equal_shapes(
    step: fn(&Tensor, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, shape) in shapes(probe) {
        let (a, b) = (
            filled(probe, &FIRST, shape)?,
            filled(probe, &SECOND, shape)?,
        );
        call!(probe, label, step(&a, &b))?;
    }
    Ok(())
}

fn with_prices(step: fn(&Tensor, &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, (n, p)) in shapes(probe) {
        let cups = filled(probe, &FIRST, (n, p))?;
        let prices = filled(probe, &SECOND, (1, p))?;
        call!(probe, label, step(&cups, &prices))?;
    }
    Ok(())
}

pub fn midpoint(step: fn(&Tensor, &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    with_equal_shapes(step, probe)
}

pub fn squared_sum(step: fn(&Tensor, &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    with_equal_shapes(step, probe)
}

pub fn table(step: fn(&[f64], usize) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, (rows, columns)) in shapes(probe) {
        let numbers = polyreg::values(&filled(probe, &FIRST, (rows, columns))?)?;
        call!(probe, label, step(&numbers, columns))?;
    }
    Ok(())
}

pub fn income(step: fn(&Tensor, &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    with_prices(step, probe)
}

pub fn income_by_day(
    step: fn(&Tensor, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    with_prices(step, probe)
}

pub fn total(step: fn(&Tensor) -> Result<f64>, probe: &mut Probe) -> Result<()> {
    for (label, shape) in shapes(probe) {
        let numbers = filled(probe, &FIRST, shape)?;
        call!(probe, label, step(&numbers))?;
    }
    let numbers = filled(probe, &SECOND, (6, 1))?.flatten_all()?;
    call!(probe, "a list, of rank 1", step(&numbers))
}

pub fn future_prices(
    step: fn(&Tensor, f64, usize) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, columns, factor, years) in [
        ("two prices for three years", 2, 1.5, 3),
        ("one year", 3, 2.5, 1),
        ("a factor below 1", 4, 0.5, probe.count(7, 5..=9)),
        ("a negative factor", 1, -2.0, 4),
    ] {
        let prices = filled(probe, &SECOND, (1, columns))?;
        let factor = probe.number(factor);
        call!(probe, label, step(&prices, factor, years))?;
    }
    Ok(())
}
