use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, Rng, permutation, powers, rng};

use crate::inputs::{awkward_data, data_a};
use probe::{Probe, call, fields};

fn with_powers(data: Dataset, degree: usize) -> Result<Dataset> {
    let x = powers(&data.x, degree)?;
    Ok(Dataset { x, ..data })
}

pub fn batches(
    step: fn(&Dataset, usize, &mut Rng) -> Result<Vec<Dataset>>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, size, seed) in [
        ("five rows in twos", 2, 1),
        ("five rows in threes", 3, 2),
        ("one row at a time", 1, 3),
        ("a size larger than the data", 8, 4),
    ] {
        let data = with_powers(awkward_data(probe)?, 1)?;
        let mut rng = rng(probe.seed(seed));
        // A message shows the order that the generator is about to draw, in place of its state.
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
    for (label, rows) in [
        (
            "batches of three and two rows",
            &[&[3, 0, 4][..], &[1, 2]][..],
        ),
        ("three single rows", &[&[4], &[0], &[1]]),
        ("one batch of five rows", &[&[2, 4, 1, 0, 3]]),
    ] {
        let data = with_powers(awkward_data(probe)?, 2)?;
        let batches = rows.iter().map(|rows| data.take(rows));
        let batches = batches.collect::<Result<Vec<_>>>()?;
        let (start, rate) = (probe.column(&[0.5, -2.0, 1.5])?, probe.number(0.01));
        call!(probe, label, step(&batches, &start, rate))?;
    }
    Ok(())
}

type Train = fn(&Dataset, usize, f64, usize, &mut Rng) -> Result<(Tensor, Vec<f64>)>;

pub fn train(step: Train, probe: &mut Probe) -> Result<()> {
    for (label, data, size, rate, epochs) in [
        (
            "a parabola on five rows, in twos",
            with_powers(awkward_data(probe)?, 2)?,
            2,
            0.005,
            probe.count(3, 3..=6),
        ),
        (
            "a line on Data A",
            with_powers(data_a(probe)?, 1)?,
            16,
            0.04,
            5,
        ),
    ] {
        let (mut rng, rate) = (rng(probe.seed(1)), probe.number(rate));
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
        (4, probe.numbers(&[60.0, 1.5, 2.0, 1.25])),
    ];
    call!(probe, "three sizes, four epochs", step(&runs))?;

    let runs = [(probe.count(1, 2..=9), probe.numbers(&[9.0, 2.0, 2.5]))];
    call!(probe, "one size, three epochs", step(&runs))
}
