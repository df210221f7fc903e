use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, Rng, powers, rng};

use crate::inputs::awkward_data;
use probe::{Probe, call};

fn three_points(probe: &mut Probe) -> Result<Dataset> {
    Ok(Dataset {
        x: probe.column(&[-1.5, 0.0, 2.0])?,
        y: probe.column(&[3.0, -0.5, 4.0])?,
    })
}

pub fn augment(
    step: fn(&Dataset, usize, usize, f64, f64, &mut Rng, &mut Rng) -> Result<Dataset>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, degree, copies, on_x, on_features) in [
        ("no noise", three_points(probe)?, 2, 2, 0.0, 0.0),
        ("noise on x", three_points(probe)?, 2, 2, 0.3, 0.0),
        (
            "noise on the features",
            three_points(probe)?,
            2,
            2,
            0.0,
            0.4,
        ),
        (
            "noise on both",
            awkward_data(probe)?,
            3,
            probe.count(4, 3..=6),
            0.3,
            0.4,
        ),
    ] {
        let (on_x, on_features) = (probe.number(on_x), probe.number(on_features));
        let (mut x_rng, mut feature_rng) = (rng(probe.seed(1)), rng(probe.seed(2)));
        call!(
            probe,
            label,
            step(
                &data,
                degree,
                copies,
                on_x,
                on_features,
                &mut x_rng,
                &mut feature_rng
            )
        )?;
    }
    Ok(())
}

pub fn expected_loss(
    step: fn(&Tensor, &Tensor, &Tensor, f64) -> Result<f64>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, weights, s) in [
        (
            "a parabola on five points",
            awkward_data(probe)?,
            &[3.0, -2.0, 0.5][..],
            0.3,
        ),
        (
            "a line on three points",
            three_points(probe)?,
            &[1.5, -0.75],
            2.5,
        ),
        (
            "no noise",
            awkward_data(probe)?,
            &[0.5, 1.5, -0.25, 0.75],
            0.0,
        ),
    ] {
        let (features, y) = (powers(&data.x, weights.len() - 1)?, data.y);
        let (weights, s) = (probe.column(weights)?, probe.number(s));
        call!(probe, label, step(&features, &y, &weights, s))?;
    }
    Ok(())
}

pub fn shifted_copies(
    step: fn(&Tensor, &Tensor, f64) -> Result<Dataset>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, degree) in [
        ("a parabola on three points", three_points(probe)?, 2),
        ("a line on three points", three_points(probe)?, 1),
        ("a cubic on five points", awkward_data(probe)?, 3),
    ] {
        let (features, y, s) = (powers(&data.x, degree)?, data.y, probe.number(0.3));
        call!(probe, label, step(&features, &y, s))?;
    }
    Ok(())
}

pub fn plot(step: fn(&[usize], &[f64], &[f64]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    for (label, copies) in [
        ("four counts", &[4, 16, 64, 256][..]),
        ("two counts", &[3, 50]),
    ] {
        let on_x = probe.numbers(&[1.5, 0.7, 0.9, 0.8][..copies.len()]);
        let on_features = probe.numbers(&[0.4, 0.2, 0.1, 0.05][..copies.len()]);
        call!(probe, label, step(copies, &on_x, &on_features))?;
    }
    Ok(())
}
