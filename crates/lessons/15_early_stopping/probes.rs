pub mod illustrations;
pub mod laws;

use std::ops::RangeInclusive;

use anyhow::Result;
use candle_core::{Tensor, Var};
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, column, gradient_descent, matrix, powers};

use crate::inputs::data_a;
use probe::{Probe, call, fields};

/// Some points of Data A, with the features of a cubic.
fn cubic(probe: &mut Probe, public: usize, hidden: RangeInclusive<usize>) -> Result<Dataset> {
    let n = probe.count(public, hidden);
    let Dataset { x, y } = Recipe { n, ..DATA_A }.sample(probe.seed(n as u64))?;
    Ok(Dataset {
        x: powers(&x, 3)?,
        y,
    })
}

pub fn checkpoint(
    step: fn(&Var, f64, f64) -> Result<Option<Tensor>>,
    probe: &mut Probe,
) -> Result<()> {
    let then_reset = |weights: &Tensor, loss, lowest| -> Result<_> {
        let weights = Var::from_tensor(weights)?;
        let saved = step(&weights, loss, lowest)?;
        weights.set(&weights.zeros_like()?)?;
        Ok(saved)
    };
    let unit = probe.number(1.0);
    for (label, loss, lowest) in [
        (
            "a new lowest loss, after which the `Var` is set to zero",
            2.5,
            4.0,
        ),
        ("a higher loss", 4.5, 4.0),
        ("a tie", 4.0, 4.0),
        ("a tiny gain", 4.0 - 1e-12, 4.0),
        ("the first loss", 60.0, f64::INFINITY),
        ("a NaN loss", f64::NAN, 4.0),
        ("a first loss that is NaN", f64::NAN, f64::INFINITY),
        (
            "a first loss that is infinite",
            f64::INFINITY,
            f64::INFINITY,
        ),
        ("a huge first loss", 1e200, f64::INFINITY),
        ("a loss of 0", 0.0, 2e-9),
        ("a tie at 0", 0.0, 0.0),
        ("a tiny rise", 4.0 + 1e-9, 4.0),
    ] {
        let p = probe.count(3, 4..=5);
        let weights = probe.column(&[1.5, -2.0, 0.25, 6.0, -0.75][..p])?;
        let (loss, lowest) = (loss * unit, lowest * unit);
        call!(probe, label, then_reset(&weights, loss, lowest))?;
    }
    Ok(())
}

pub fn train(
    step: fn(&Var, &Dataset, &Dataset, f64, usize, usize) -> Result<Vec<f64>>,
    probe: &mut Probe,
) -> Result<()> {
    let in_a_var =
        |start: &Tensor, training: &Dataset, validation: &Dataset, rate, epochs, patience| {
            let weights = Var::from_tensor(start)?;
            let losses = step(&weights, training, validation, rate, epochs, patience)?;
            anyhow::Ok(fields! { "losses" => losses, "weights" => weights.as_tensor() })
        };
    // These x are fixed, so that the rate 0.29 is always just stable, and the loss zigzags.
    let training = Dataset {
        x: powers(&column(&[-2.0, -0.5, 0.0, 1.5, 3.0])?, 1)?,
        y: probe.column(&[4.0, 1.5, -1.0, 2.0, 7.5])?,
    };
    let validation = Dataset {
        x: powers(&probe.column(&[-1.5, 0.5, 2.0])?, 1)?,
        y: probe.column(&[-0.5, 3.0, 6.5])?,
    };
    let weights = probe.column(&[0.5, -3.0])?;
    for (label, rate, epochs, patience) in [
        ("a loss that zigzags", 0.29, 20, probe.count(4, 6..=7)),
        ("the epochs run out before the patience", 0.29, 7, 5),
        ("a loss that only falls", 0.02, probe.count(4, 8..=9), 2),
        ("one epoch", 0.02, 1, 6),
        ("no patience to spare", 0.29, 20, 1),
    ] {
        call!(
            probe,
            label,
            in_a_var(&weights, &training, &validation, rate, epochs, patience)
        )?;
    }

    // The weights shrink by 0.75 and by 0.0975 in each epoch. So the validation loss is above its
    // start for three epochs, lower for two, and then rises for good.
    let x = matrix(&[1.0, 0.0, 0.0, 1.9, 0.0, 0.0], 3, 2)?;
    let training = Dataset {
        x,
        y: column(&[0.0; 3])?,
    };
    for (label, size, epochs, patience) in [
        ("a new lowest in the last epoch of patience", 1.0, 15, 4),
        ("the first loss is the lowest", 1.0, 15, 2),
        ("the epochs run out just after the lowest", 1.0, 7, 4),
        ("tiny losses", 1e-4, 15, 4),
        ("huge losses", 1e20, 15, 4),
    ] {
        let (size, rate) = (probe.number(size), 0.375);
        let weights = column(&[12.0 * size, -7.0 * size])?;
        let validation = Dataset {
            x: matrix(&[1.0, 1.0], 1, 2)?,
            y: column(&[3.0 * size])?,
        };
        call!(
            probe,
            label,
            in_a_var(&weights, &training, &validation, rate, epochs, patience)
        )?;
    }

    let (training, validation) = (cubic(probe, 12, 13..=16)?, cubic(probe, 19, 20..=25)?);
    let weights = probe.column(&[0.5, -3.0, 0.0, 1.5])?;
    let (rate, epochs, patience) = (0.01, probe.count(30, 31..=40), 6);
    call!(
        probe,
        "a cubic on Data A",
        in_a_var(&weights, &training, &validation, rate, epochs, patience)
    )?;

    // Training changes only the slope here. A prediction at x = 0 depends only on the intercept, so
    // it stays the same.
    let training = Dataset {
        x: matrix(&[0.0, 1.0, 0.0, -2.0], 2, 2)?,
        y: probe.column(&[1.0, -3.0])?,
    };
    let validation = Dataset {
        x: powers(&column(&[0.0])?, 1)?,
        y: probe.column(&[2.0])?,
    };
    let weights = probe.column(&[0.5, -3.0])?;
    let (label, rate, epochs, patience) = ("every loss is a tie", 0.1, 9, 2);
    call!(
        probe,
        label,
        in_a_var(&weights, &training, &validation, rate, epochs, patience)
    )
}

pub fn elbow(step: fn(&[f64]) -> Result<usize>, probe: &mut Probe) -> Result<()> {
    let corner = probe.count(3, 4..=9);
    let hockey_stick =
        (0..probe.count(14, 15..=20)).map(|epoch| 2.0 + 5.0 * corner.saturating_sub(epoch) as f64);
    let unit = probe.number(1.0);
    let dips = |size: f64| {
        [20.0, 15.0, 15.0, 7.0, 10.0, 5.0, 4.5, 3.0, 4.0]
            .map(|loss| loss * size * unit)
            .to_vec()
    };
    let data = cubic(probe, 12, 13..=16)?;
    let descent = gradient_descent(&data.x, &data.y, 0.005, probe.count(200, 50..=199))?;
    for (label, losses) in [
        ("six losses", vec![17.0, 9.0, 5.8, 3.0, 2.3, 2.0]),
        ("a fall and then a floor", hockey_stick.collect()),
        ("three losses", probe.numbers(&[9.0, 2.0, 1.5])),
        (
            "a spike above the line",
            vec![10.0, 19.0, 7.0, 2.5, 2.25, 2.0],
        ),
        ("several dips", dips(1.0)),
        ("tiny losses", dips(1e-8)),
        ("huge losses", dips(1e40)),
        ("losses that turn up", vec![10.0, 4.0, 2.0, 1.0, 3.0, 9.0]),
        ("losses that only rise", vec![2.0, 2.5, 3.0, 3.5, 4.5, 12.0]),
        (
            "a shallow dip in a rise, and then a spike",
            vec![0.5, 2.5, 4.5, 8.5, 18.0, 15.5],
        ),
        (
            "a floor far above 0",
            vec![107.0, 104.5, 102.9, 101.8, 101.4, 101.2, 101.0],
        ),
        // These are powers of two, so that every way of measuring the gap finds the tie.
        ("a tie", vec![9.0, 4.0, 2.0, 1.5, 1.0]),
        ("a descent on Data A", descent.losses),
    ] {
        call!(probe, label, step(&losses))?;
    }
    Ok(())
}

pub fn plot(step: fn(&[f64], &[f64], usize) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let data = data_a(probe)?;
    let epochs = probe.count(40, 41..=50);
    let training = gradient_descent(&powers(&data.x, 3)?, &data.y, 0.005, epochs)?.losses;
    let gap = |(epoch, loss)| loss + 0.2 * epoch as f64;
    let validation: Vec<f64> = training.iter().enumerate().map(gap).collect();
    let best = probe.count(30, 20..=39);
    call!(
        probe,
        "a descent on Data A",
        step(&training, &validation, best)
    )?;

    let training = probe.numbers(&[30.0, 8.0, 2.0, 0.5]);
    let (validation, best) = (probe.numbers(&[25.0, 9.0, 4.0, 6.0]), 2);
    call!(probe, "four epochs", step(&training, &validation, best))?;

    let (validation, best) = (probe.numbers(&[3.0, 9.0, 40.0, 600.0]), 0);
    call!(
        probe,
        "the first epoch is the best",
        step(&training, &validation, best)
    )
}
