pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{column, powers, trace::noticing_backward};

use crate::inputs::{awkward_data, data_a, first_few, scattered};
use probe::{Probe, call, fields};

/// A label, the features, y and some weights.
fn problems(probe: &mut Probe) -> Result<[(&'static str, Tensor, Tensor, Tensor); 3]> {
    let (few, many, mixed) = (awkward_data(probe)?, data_a(probe)?, scattered(probe)?);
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
        (
            "two columns, neither of ones",
            powers(&mixed.x, 2)?.narrow(1, 1, 2)?.contiguous()?,
            mixed.y,
            probe.column(&[-3.0, 0.75])?,
        ),
    ])
}

pub fn finite_difference(
    step: fn(&Tensor, &Tensor, &Tensor, f64) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    // These values of h are so large that the rounding error stays far below the tolerance.
    for ((label, features, y, weights), h) in problems(probe)?.into_iter().zip([0.25, 0.01, 1e-4]) {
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
    let [few, many, mixed] = problems(probe)?;
    for (label, (_, features, y, start), rate, epochs) in [
        ("one update on five points", &few, 0.01, 1),
        (few.0, &few, 0.01, probe.count(4, 6..=9)),
        (many.0, &many, 0.002, probe.count(40, 20..=29)),
        (
            "weights that settle long before the end",
            &mixed,
            0.04,
            probe.count(150, 151..=190),
        ),
        ("a rate so large that the loss rises", &mixed, 0.5, 6),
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
    let by_hand = probe.column(&[-4.0, 1.5, 0.0, 6.0])?;
    let autograd = probe.column(&[-8.0, 3.0, 0.5, 2.0])?;
    let measured = probe.column(&[-7.5, 3.5, 2.5, -1.0])?;
    call!(
        probe,
        "three that disagree",
        step(&by_hand, &autograd, &measured)
    )?;

    let slopes = first_few(probe, &[900.0, -0.002, 35.0, -60.0, 4.0, 0.5, -12.0], 5);
    let by_hand = column(&slopes)?;
    let (autograd, measured) = ((&by_hand * 0.5)?, (&by_hand + 0.25)?);
    call!(probe, "more weights", step(&by_hand, &autograd, &measured))
}
