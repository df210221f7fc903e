pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, Rng, normal, powers, rng};

use crate::inputs::awkward_data;
use probe::{Probe, call};

fn three_points(probe: &mut Probe) -> Result<Dataset> {
    Ok(Dataset {
        x: probe.column(&[-1.5, 0.0, 2.0])?,
        y: probe.column(&[3.0, -0.5, 4.0])?,
    })
}

/// Random points, with x of about this size.
fn random_points(probe: &mut Probe, size: f64) -> Result<Dataset> {
    let n = probe.count(8, 9..=11);
    Ok(Dataset {
        x: (normal(probe.rng(), n, 1)? * size)?,
        y: normal(probe.rng(), n, 1)?,
    })
}

pub fn augment(
    step: fn(&Dataset, usize, usize, f64, f64, &mut Rng, &mut Rng) -> Result<Dataset>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, degree, copies, on_x, on_features) in [
        ("no noise", three_points(probe)?, 4, 2, 0.0, 0.0),
        ("noise on x", three_points(probe)?, 4, 2, 0.3, 0.0),
        (
            "noise on the features",
            three_points(probe)?,
            4,
            2,
            0.0,
            0.4,
        ),
        (
            "noise on both",
            awkward_data(probe)?,
            3,
            probe.count(7, 8..=9),
            0.3,
            0.4,
        ),
        (
            "one copy, with loud noise",
            random_points(probe, 1.0)?,
            2,
            1,
            2.5,
            40.0,
        ),
        (
            "tiny x, with faint noise",
            random_points(probe, 1e-6)?,
            1,
            3,
            3e-7,
            2e-7,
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
        (
            "faint noise on a huge weight",
            random_points(probe, 1e-5)?,
            &[0.5, -3e5],
            4e-6,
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
    for (label, data, degree, s) in [
        ("a parabola on five points", awkward_data(probe)?, 2, 0.3),
        ("a line on three points", three_points(probe)?, 1, 2.5),
        (
            "a higher degree",
            random_points(probe, 1.0)?,
            probe.count(3, 5..=6),
            0.7,
        ),
        ("a faint shift", random_points(probe, 1e-6)?, 1, 3e-7),
        ("no shift", three_points(probe)?, 1, 0.0),
    ] {
        let (features, y, s) = (powers(&data.x, degree)?, data.y, probe.number(s));
        call!(probe, label, step(&features, &y, s))?;
    }
    Ok(())
}

pub fn plot(step: fn(&[usize], &[f64], &[f64]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    for (label, copies) in [
        ("four counts", &[4, 16, 64, 256][..]),
        ("uneven counts", &[3, 50, 70][..probe.count(2, 3..=3)]),
    ] {
        let on_x = probe.numbers(&[1.5, 0.7, 0.9, 0.8][..copies.len()]);
        let on_features = probe.numbers(&[0.4, 0.2, 0.1, 0.05][..copies.len()]);
        call!(probe, label, step(copies, &on_x, &on_features))?;
    }
    Ok(())
}
