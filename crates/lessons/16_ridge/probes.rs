pub mod illustrations;
pub mod laws;

use std::ops::RangeInclusive;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, powers};

use crate::inputs::awkward_data;
use probe::{Probe, call, fields};

/// The features are the powers of x / 2.5, which keeps a penalised fit well conditioned.
fn few_points(
    probe: &mut Probe,
    public: usize,
    hidden: RangeInclusive<usize>,
    degree: usize,
) -> Result<Dataset> {
    let n = probe.count(public, hidden);
    let data = Recipe { n, ..DATA_A }.sample(probe.seed(n as u64))?;
    let x = powers(&(data.x / 2.5)?, degree)?;
    Ok(Dataset { x, y: data.y })
}

fn five_points(probe: &mut Probe, degree: usize) -> Result<Dataset> {
    let data = awkward_data(probe)?;
    let x = powers(&(data.x / 2.0)?, degree)?;
    Ok(Dataset { x, y: data.y })
}

/// Data for a line, on so short a range of x that even a tiny penalty changes the fit. The mean of
/// x is negative.
fn tiny_x(probe: &mut Probe) -> Result<Dataset> {
    let Dataset { x, y } = awkward_data(probe)?;
    Ok(Dataset {
        x: powers(&(x * -0.005)?, 1)?,
        y,
    })
}

pub fn ridge(step: fn(&Tensor, &Tensor, f64) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, data, lambda) in [
        ("a parabola on five points", five_points(probe, 2)?, 0.3),
        ("no penalty", five_points(probe, 1)?, 0.0),
        ("more weights than points", five_points(probe, 6)?, 2.5),
        (
            "degree 15 on Data A",
            few_points(probe, 18, 19..=24, 15)?,
            0.01,
        ),
        ("a tiny λ, and tiny x", tiny_x(probe)?, 5e-9),
        ("a huge λ", five_points(probe, 2)?, 1e6),
    ] {
        let (features, y, lambda) = (data.x, data.y, probe.number(lambda));
        call!(probe, label, step(&features, &y, lambda))?;
    }
    Ok(())
}

pub fn path(
    step: fn(&Dataset, &Dataset, &[f64]) -> Result<Vec<(f64, f64)>>,
    probe: &mut Probe,
) -> Result<()> {
    let two_points = Dataset {
        x: powers(&probe.column(&[-0.75, 1.25])?, 2)?,
        y: probe.column(&[3.0, -0.5])?,
    };
    let count = probe.count(6, 7..=8);
    for (label, training, validation, lambdas) in [
        (
            "five points, validated on two",
            five_points(probe, 2)?,
            two_points,
            &[0.3, 0.0, 4.0, 0.05][..],
        ),
        (
            "degree 9 on Data A",
            few_points(probe, 18, 19..=24, 9)?,
            few_points(probe, 13, 14..=17, 9)?,
            &[0.001, 0.01, 0.1, 10.0, 1e4, 0.003, 2.0, 0.5][..count],
        ),
        (
            "one tiny λ, and tiny x",
            tiny_x(probe)?,
            five_points(probe, 1)?,
            &[5e-9],
        ),
    ] {
        let lambdas = probe.numbers(lambdas);
        call!(
            probe,
            label,
            step(&training, &validation, &lambdas),
            |errors| {
                let (seen, unseen): (Vec<f64>, Vec<f64>) = errors?.into_iter().unzip();
                Ok(fields! { "training errors" => seen, "validation errors" => unseen })
            }
        )?;
    }
    Ok(())
}

pub fn plot(step: fn(&[f64], &[(f64, f64)]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let dips = [9.0, 4.0, 7.0, 2.0, 6.0, 3.0, 12.0, 8.0, 15.0];
    let count = probe.count(7, 8..=9);
    for (label, validation, size) in [
        ("a U", &[9.0, 4.0, 2.0, 3.5, 12.0][..], 1.0),
        ("the last λ is best", &[9.0, 3.0, 6.0, 4.0, 1.5], 1.0),
        ("the first λ is best", &[1.5, 4.5, 3.0, 7.0], 1.0),
        ("several dips", &dips[..count], 1.0),
        ("tiny errors", &dips[..count], 1e-7),
        ("huge errors", &dips[..count], 1e40),
    ] {
        let count = validation.len();
        let lambdas = probe.numbers(&[0.001, 0.01, 0.1, 1.0, 10.0, 30.0, 200.0, 1e3, 1e4][..count]);
        let training = [0.2, 0.4, 0.8, 2.5, 10.0, 15.0, 22.0, 31.0, 45.0];
        let pair = |(a, b): (&f64, &f64)| (probe.number(a * size), probe.number(b * size));
        let errors: Vec<_> = training.iter().zip(validation).map(pair).collect();
        call!(probe, label, step(&lambdas, &errors))?;
    }
    Ok(())
}
