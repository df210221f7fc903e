pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, add_noise, column, evaluate};

use crate::inputs::{awkward_data, first_few, scattered};
use probe::{Probe, call};

type Basis = fn(&Tensor, &[f64]) -> Result<Tensor>;

/// Noisy readings that rise by the year. The later years are closer together.
fn readings(probe: &mut Probe, start: f64, n: usize) -> Result<Dataset> {
    let span = probe.number(27.5);
    let year = |row: usize| start + span * (row as f64 / (n - 1) as f64).powf(0.8);
    let x = column(&Vec::from_iter((0..n).map(year)))?;
    let trend = evaluate(&probe.numbers(&[315.0, 0.8, 0.012]), &(&x - 1958.0)?)?;
    let y = add_noise(&trend, 2.0, probe.rng())?;
    Ok(Dataset { x, y })
}

/// The inputs that suit both bases.
fn call_on_more_knots(step: Basis, probe: &mut Probe) -> Result<()> {
    // They are far enough apart to be still rising on hidden inputs.
    let knots = first_few(probe, &[-1.9, -0.8, -0.3, 0.2, 0.7, 1.4, 2.2, 3.5], 6);
    let x = scattered(probe)?.x;
    call!(probe, "more knots", step(&x, &knots))?;

    let x = column(&[knots[2]])?;
    call!(probe, "one row, exactly at a knot", step(&x, &knots))?;

    let start = probe.count(1960, 1961..=1975) as f64;
    let knots = [0.0, 7.5, 12.0, 24.5, 30.0].map(|later| start + later);
    let x = column(&[41.0, -6.0, 12.25, 27.0].map(|later| start + later))?;
    call!(probe, "years, some far from the knots", step(&x, &knots))?;

    let knots = probe.numbers(&[-6.0, -3.5, -1.5]);
    let x = probe.column(&[-0.5, -2.5, 2.0])?;
    call!(probe, "only negative knots", step(&x, &knots))?;

    let knots = probe.numbers(&[0.002, 0.005, 0.009]);
    let x = probe.column(&[0.0075, 0.04])?;
    call!(probe, "knots close together", step(&x, &knots))
}

pub fn cubic_basis(step: Basis, probe: &mut Probe) -> Result<()> {
    let (x, knots) = (
        probe.column(&[3.0, -2.0, 0.0])?,
        probe.numbers(&[-0.5, 1.5]),
    );
    call!(probe, "two knots", step(&x, &knots))?;
    let knots: Vec<f64> = Vec::new();
    call!(probe, "no knots", step(&x, &knots))?;
    call_on_more_knots(step, probe)
}

pub fn natural_basis(step: Basis, probe: &mut Probe) -> Result<()> {
    let x = probe.column(&[0.0, -3.0, 6.0, 2.5, 1.25])?;
    let knots = probe.numbers(&[-2.0, 0.5, 2.0, 4.5]);
    call!(probe, "four knots", step(&x, &knots))?;
    let knots = probe.numbers(&[-0.5, 2.0]);
    call!(probe, "two knots", step(&x, &knots))?;
    call_on_more_knots(step, probe)
}

pub fn forecast(
    step: fn(&Dataset, usize, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, knot_count, n, years) in [
        ("three knots", 3, 7, &[1981.5, 2004.0, 1966.25, 1993.0][..]),
        ("two knots", 2, probe.count(5, 6..=9), &[2001.5]),
        (
            "five knots, and rows in no order",
            5,
            probe.count(14, 15..=20),
            &[1974.5, 2010.0, 1988.25],
        ),
        (
            "twelve knots",
            12,
            probe.count(43, 44..=60),
            &[2003.5, 1984.25],
        ),
    ] {
        let mut order = Vec::from_iter(0..n);
        if knot_count == 5 {
            order.rotate_left(4);
            order.swap(1, 7);
        }
        let train = readings(probe, 1970.25, n)?.take(&order)?;
        let years = column(years)?;
        call!(probe, label, step(&train, knot_count, &years))?;
    }
    let (mut train, years) = (scattered(probe)?, probe.column(&[-7.5, 0.0, -3.75])?);
    train.x = (train.x - 4.0)?;
    let knot_count: usize = 4;
    call!(probe, "negative numbers", step(&train, knot_count, &years))
}

pub fn plot(
    step: fn(&Dataset, &Dataset, &Dataset) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let past = readings(probe, 1960.0, 6)?;
    let future = readings(probe, 1993.0, 4)?;
    let n = probe.count(9, 10..=14);
    let spline = readings(probe, 1975.0, n)?;
    call!(probe, "a few years", step(&past, &future, &spline))?;

    let (past, spline) = (scattered(probe)?, awkward_data(probe)?);
    let future = past.take(&[3, 0])?;
    call!(probe, "negative numbers", step(&past, &future, &spline))
}
