use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{powers, trace::noticing_backward};

use crate::inputs::{awkward_data, data_a};
use probe::{Probe, call, fields};

/// A label, the features, y and some weights.
fn problems(probe: &mut Probe) -> Result<[(&'static str, Tensor, Tensor, Tensor); 2]> {
    let (few, many) = (awkward_data(probe)?, data_a(probe)?);
    Ok([
        (
            "a parabola on five points",
            noticing_backward(&powers(&few.x, 2)?)?,
            noticing_backward(&few.y)?,
            probe.column(&[0.5, -2.0, 1.5])?,
        ),
        (
            "a cubic on Data A",
            powers(&many.x, 3)?,
            many.y,
            probe.column(&[2.0, 0.5, 0.0, -1.5])?,
        ),
    ])
}

pub fn finite_difference(
    step: fn(&Tensor, &Tensor, &Tensor, f64) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    // Large nudges, so that rounding plays no part.
    for ((label, features, y, weights), h) in problems(probe)?.into_iter().zip([0.25, 0.01]) {
        let h = probe.number(h);
        call!(probe, label, step(&features, &y, &weights, h))?;
    }
    Ok(())
}

pub fn gradient(
    step: fn(&Tensor, &Tensor, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, features, y, weights) in problems(probe)? {
        call!(probe, label, step(&features, &y, &weights))?;
    }
    Ok(())
}

type Descend = fn(&Tensor, &Tensor, &Tensor, f64, usize) -> Result<(Tensor, Vec<f64>)>;

pub fn descend(step: Descend, probe: &mut Probe) -> Result<()> {
    let [few, many] = problems(probe)?;
    for (label, (_, features, y, start), rate, epochs) in [
        ("one update on five points", &few, 0.01, 1),
        (few.0, &few, 0.01, probe.count(4, 3..=7)),
        (many.0, &many, 0.002, 40),
    ] {
        let rate = probe.number(rate);
        call!(
            probe,
            label,
            step(features, y, start, rate, epochs),
            |result| {
                let (weights, losses) = result?;
                Ok(fields! { "losses" => losses, "weights" => weights })
            }
        )?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&Tensor, &Tensor, &Tensor) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let by_hand = probe.column(&[-4.0, 1.5, 0.0])?;
    let autograd = probe.column(&[-8.0, 3.0, 0.5])?;
    let measured = probe.column(&[-7.5, 3.5, 2.5])?;
    call!(
        probe,
        "three that disagree",
        step(&by_hand, &autograd, &measured)
    )
}
