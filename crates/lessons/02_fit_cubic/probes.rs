pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::{Tensor, Var};
use figure::Figure;
use polyreg::{DATA_A, gradient_descent, powers};
use record::Value;

use crate::inputs::{awkward_data, awkward_x, data_a, scattered};
use probe::{Probe, Recorded, call, fields};

pub fn features(step: fn(&Tensor, usize) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, x, degree) in [
        ("five points, degree 3", awkward_x(probe)?, 3),
        ("points in no order, degree 1", scattered(probe)?.x, 1),
        (
            "two points, degree 6",
            probe.column(&[-1.5, 0.75])?,
            probe.count(6, 7..=9),
        ),
        ("Data A", data_a(probe)?.x, 3),
        ("degree 0", awkward_x(probe)?, 0),
    ] {
        call!(probe, label, step(&x, degree))?;
    }
    Ok(())
}

pub fn mse(step: fn(&Tensor, &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    let (prediction, y) = (
        probe.column(&[1.0, 2.0, -4.0, 0.0, 6.0])?,
        awkward_data(probe)?.y,
    );
    call!(probe, "five points", step(&prediction, &y))?;

    let (prediction, y) = (probe.column(&[-0.5, 0.25])?, probe.column(&[0.25, 0.125])?);
    call!(probe, "two near misses", step(&prediction, &y))?;

    let (prediction, y) = (probe.column(&[-30.0])?, probe.column(&[55.0])?);
    call!(probe, "one wide miss", step(&prediction, &y))?;

    let data = data_a(probe)?;
    let (prediction, y) = (
        Var::from_tensor(&DATA_A.truth(&data.x)?)?.into_inner(),
        data.y,
    );
    call!(
        probe,
        "the true curve of Data A",
        step(&prediction, &y),
        |loss| {
            let loss = loss?;
            // Check here that autograd can follow the loss. Otherwise the failure would be reported
            // in `train`.
            Ok(match autograd_follows(&loss, &prediction, &y)? {
                true => loss.record(),
                false => Value::Exact("a tensor that autograd cannot follow".into()),
            })
        }
    )
}

/// Compares the gradient too, because a loss that is partly detached still has the right value.
fn autograd_follows(loss: &Tensor, prediction: &Tensor, y: &Tensor) -> Result<bool> {
    let gradients = loss.backward()?;
    let Some(gradient) = gradients.get(prediction) else {
        return Ok(false);
    };
    let right = polyreg::mse(prediction, y)?;
    let near = |number: f64| (number / right - 1.0).abs() < 1e-6;
    let slope_away_from_y: f64 = (gradient * (prediction - y)?)?.sum_all()?.to_scalar()?;
    // If the value itself is wrong, skip this test, so that the learner is told about the value.
    Ok(!loss.to_scalar().is_ok_and(near) || near(slope_away_from_y / 2.0))
}

pub fn train(
    step: fn(&Tensor, &Tensor, f64, usize) -> Result<(Tensor, Vec<f64>)>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, degree, rate, epochs) in [
        (
            "a parabola on five points",
            awkward_data(probe)?,
            2,
            0.01,
            probe.count(4, 6..=9),
        ),
        (
            "a cubic on Data A",
            data_a(probe)?,
            3,
            0.001,
            probe.count(2500, 20..=29),
        ),
        (
            "a line that settles long before the end",
            scattered(probe)?,
            1,
            0.15,
            probe.count(120, 121..=150),
        ),
        (
            "a rate so large that the loss rises",
            scattered(probe)?,
            2,
            0.4,
            6,
        ),
    ] {
        let (features, y, rate) = (powers(&data.x, degree)?, data.y, probe.number(rate));
        call!(probe, label, step(&features, &y, rate, epochs), |result| {
            let (weights, losses) = result?;
            Ok(fields! { "losses" => losses, "weights" => weights })
        })?;
    }
    Ok(())
}

pub fn plot(step: fn(&[f64]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let data = data_a(probe)?;
    let losses =
        gradient_descent(&powers(&data.x, 3)?, &data.y, 0.001, probe.either(500, 40))?.losses;
    call!(probe, "the first epochs on Data A", step(&losses))?;

    let losses = probe.numbers(&[60.0, 8.0, 11.0, 0.5]);
    call!(probe, "four epochs", step(&losses))
}
