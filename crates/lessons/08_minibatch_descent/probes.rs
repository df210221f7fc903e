pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, Rng, permutation, powers, rng};

use crate::inputs::{awkward_data, data_a, first_few, scattered};
use probe::{Probe, call, fields};

fn with_powers(data: Dataset, degree: usize) -> Result<Dataset> {
    let x = powers(&data.x, degree)?;
    Ok(Dataset { x, ..data })
}

pub fn batches(
    step: fn(&Dataset, usize, &mut Rng) -> Result<Vec<Dataset>>,
    probe: &mut Probe,
) -> Result<()> {
    let n = 3 * probe.count(4, 5..=7);
    let even = Recipe { n, ..DATA_A }.sample(probe.seed(42))?;
    // All the calls share one generator, so that a missing or an extra draw changes the next
    // result.
    let mut rng = rng(probe.seed(1));
    for (label, data, degree, size) in [
        ("five rows in threes", awkward_data(probe)?, 1, 3),
        ("five rows in twos", awkward_data(probe)?, 3, 2),
        ("a size larger than the data", awkward_data(probe)?, 1, 8),
        ("a size of exactly all the rows", awkward_data(probe)?, 1, 5),
        ("rows that divide evenly", even, 1, 3),
        ("one row at a time", scattered(probe)?, 2, 1),
    ] {
        let data = with_powers(data, degree)?;
        // A message should show the order that the generator will draw, which says more than its
        // state.
        let order_drawn = permutation(&mut rng.clone(), data.x.dim(0)?);
        let mut step = |data, size, _| step(data, size, &mut rng);
        call!(probe, label, step(&data, size, &order_drawn))?;
    }
    Ok(())
}

pub fn epoch(
    step: fn(&[Dataset], &Tensor, f64) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let (five, more) = (awkward_data(probe)?, scattered(probe)?);
    let rest = Vec::from_iter(3..more.x.dim(0)?);
    for (label, data, rows, start, rate) in [
        (
            "batches of four rows and of one",
            &five,
            &[&[3, 0, 4, 2][..], &[1]][..],
            &[0.5, -2.0, 1.5][..],
            0.01,
        ),
        (
            "three single rows",
            &five,
            &[&[4], &[0], &[1]],
            &[-1.5, 3.0],
            0.3,
        ),
        (
            "one batch of five rows",
            &five,
            &[&[2, 4, 1, 0, 3]],
            &[2.0, 0.0, -0.5, 0.25],
            0.002,
        ),
        (
            "the longest batch in the middle",
            &more,
            &[&[2, 0], &rest, &[1]],
            &[0.5, -2.0, 1.5, 0.0, 0.25],
            0.0005,
        ),
    ] {
        let data = with_powers(data.clone(), start.len() - 1)?;
        let batches = rows.iter().map(|rows| data.take(rows));
        let batches = batches.collect::<Result<Vec<_>>>()?;
        let (start, rate) = (probe.column(start)?, probe.number(rate));
        call!(probe, label, step(&batches, &start, rate))?;
    }
    Ok(())
}

type Train = fn(&Dataset, usize, f64, usize, &mut Rng) -> Result<(Tensor, Vec<f64>)>;

pub fn train(step: Train, probe: &mut Probe) -> Result<()> {
    let mut rng = rng(probe.seed(1));
    for (label, data, size, rate, epochs) in [
        (
            "a parabola on five rows, in twos",
            with_powers(awkward_data(probe)?, 2)?,
            2,
            0.005,
            probe.count(4, 6..=9),
        ),
        (
            "a line on Data A",
            with_powers(data_a(probe)?, 1)?,
            16,
            0.04,
            5,
        ),
        (
            "single rows, whose loss goes up and down",
            with_powers(scattered(probe)?, 1)?,
            1,
            0.1,
            12,
        ),
        (
            "one batch, which settles long before the end",
            with_powers(awkward_data(probe)?, 1)?,
            9,
            0.15,
            probe.count(60, 61..=70),
        ),
    ] {
        let rate = probe.number(rate);
        let (mut ahead, n) = (rng.clone(), data.x.dim(0)?);
        let orders_drawn: Vec<_> = (0..epochs).map(|_| permutation(&mut ahead, n)).collect();
        let mut step = |data, size, rate, epochs, _| step(data, size, rate, epochs, &mut rng);
        call!(
            probe,
            label,
            step(&data, size, rate, epochs, &orders_drawn),
            |result| {
                let (weights, losses) = result?;
                Ok(fields! { "losses" => losses, "weights" => weights })
            }
        )?;
    }
    Ok(())
}

type Plot = fn(&[(usize, Vec<f64>)]) -> Result<Figure>;

pub fn plot(step: Plot, probe: &mut Probe) -> Result<()> {
    let runs = [
        (150, probe.numbers(&[60.0, 50.0, 42.0, 35.0])),
        (16, probe.numbers(&[60.0, 11.0, 3.0, 1.75])),
        (2, probe.numbers(&[60.0, 1.5, 2.0, 1.25])),
    ];
    call!(probe, "three sizes, four epochs", step(&runs))?;

    let runs = [
        (1, probe.numbers(&[9.0, 2e5, 0.003])),
        (
            probe.count(32, 20..=31),
            first_few(probe, &[9.0, 7.0, 4.5, 3.0, 2.5, 2.75, 2.0], 5),
        ),
    ];
    call!(probe, "two runs of different lengths", step(&runs))
}
