use anyhow::Result;
use candle_core::{Tensor, Var};
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, column, gradient_descent, powers};

use crate::inputs::data_a;
use probe::{Probe, call, fields};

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
    ] {
        let weights = probe.column(&[1.5, -2.0, 0.25])?;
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
        ("a loss that zigzags", 0.29, 20, probe.count(3, 2..=4)),
        ("the epochs run out before the patience", 0.29, 7, 5),
        ("a loss that only falls", 0.02, 4, 2),
        ("no patience to spare", 0.29, 20, 1),
    ] {
        call!(
            probe,
            label,
            in_a_var(&weights, &training, &validation, rate, epochs, patience)
        )?;
    }

    // The slope goes on changing, but a line's value at x = 0 is its intercept, which does not.
    let training = Dataset {
        x: polyreg::matrix(&[0.0, 1.0, 0.0, -2.0], 2, 2)?,
        y: probe.column(&[1.0, -3.0])?,
    };
    let validation = Dataset {
        x: powers(&column(&[0.0])?, 1)?,
        y: probe.column(&[2.0])?,
    };
    let (label, rate, epochs, patience) = ("every loss is a tie", 0.1, 9, 2);
    call!(
        probe,
        label,
        in_a_var(&weights, &training, &validation, rate, epochs, patience)
    )
}

pub fn elbow(step: fn(&[f64]) -> Result<usize>, probe: &mut Probe) -> Result<()> {
    let corner = probe.count(3, 4..=9);
    let hockey_stick = (0..14).map(|epoch| 2.0 + 5.0 * corner.saturating_sub(epoch) as f64);
    let data = Recipe { n: 12, ..DATA_A }.sample(probe.seed(42))?;
    let descent = gradient_descent(
        &powers(&data.x, 3)?,
        &data.y,
        0.005,
        probe.count(200, 50..=200),
    )?;
    for (label, losses) in [
        ("six losses", vec![17.0, 9.0, 5.8, 3.0, 2.3, 2.0]),
        ("a fall and then a floor", hockey_stick.collect()),
        ("three losses", probe.numbers(&[9.0, 2.0, 1.5])),
        (
            "a spike above the line",
            vec![10.0, 19.0, 7.0, 2.5, 2.25, 2.0],
        ),
        // Powers of two, so that every way of measuring the gap finds the tie.
        ("a tie", vec![9.0, 4.0, 2.0, 1.5, 1.0]),
        ("a descent on Data A", descent.losses),
    ] {
        call!(probe, label, step(&losses))?;
    }
    Ok(())
}

pub fn plot(step: fn(&[f64], &[f64], usize) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let data = data_a(probe)?;
    let training = gradient_descent(&powers(&data.x, 3)?, &data.y, 0.005, 40)?.losses;
    let gap = |(epoch, loss)| loss + 0.2 * epoch as f64;
    let validation: Vec<f64> = training.iter().enumerate().map(gap).collect();
    let best = probe.count(30, 20..=39);
    call!(probe, "forty epochs", step(&training, &validation, best))?;

    let training = probe.numbers(&[30.0, 8.0, 2.0, 0.5]);
    let (validation, best) = (probe.numbers(&[25.0, 9.0, 4.0, 6.0]), 2);
    call!(probe, "four epochs", step(&training, &validation, best))
}
