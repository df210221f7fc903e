use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Recipe, powers};

use crate::inputs::awkward_data;
use probe::{Probe, call, fields};

/// The features are the powers of x / 2.5, which keeps a penalised fit well conditioned.
fn few_points(probe: &mut Probe, seed: u64, degree: usize) -> Result<Dataset> {
    let data = Recipe { n: 18, ..DATA_A }.sample(probe.seed(seed))?;
    let x = powers(&(data.x / 2.5)?, degree)?;
    Ok(Dataset { x, y: data.y })
}

fn five_points(probe: &mut Probe, degree: usize) -> Result<Dataset> {
    let data = awkward_data(probe)?;
    let x = powers(&(data.x / 2.0)?, degree)?;
    Ok(Dataset { x, y: data.y })
}

pub fn ridge(step: fn(&Tensor, &Tensor, f64) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, data, lambda) in [
        ("a parabola on five points", five_points(probe, 2)?, 0.3),
        ("no penalty", five_points(probe, 1)?, 0.0),
        ("more weights than points", five_points(probe, 6)?, 2.0),
        ("degree 15 on 18 points", few_points(probe, 42, 15)?, 0.01),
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
    let three_points = Dataset {
        x: powers(&probe.column(&[-0.75, 0.25, 1.0])?, 2)?,
        y: probe.column(&[3.0, -0.5, 4.0])?,
    };
    for (label, training, validation, lambdas) in [
        (
            "five points, validated on three",
            five_points(probe, 2)?,
            three_points,
            &[0.3, 0.0, 4.0][..],
        ),
        (
            "degree 9 on 18 points",
            few_points(probe, 42, 9)?,
            few_points(probe, 43, 9)?,
            &[0.001, 0.01, 0.1, 10.0],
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
    for (label, validation) in [
        ("a U", [9.0, 4.0, 2.0, 3.5, 12.0]),
        ("the last λ is best", [9.0, 3.0, 6.0, 4.0, 1.5]),
        ("the first λ is best", [1.5, 3.0, 4.5, 7.0, 12.0]),
    ] {
        let lambdas = probe.numbers(&[0.001, 0.01, 0.1, 1.0, 10.0]);
        let training = probe.numbers(&[0.2, 0.4, 0.8, 2.5, 10.0]);
        let errors: Vec<_> = training
            .into_iter()
            .zip(probe.numbers(&validation))
            .collect();
        call!(probe, label, step(&lambdas, &errors))?;
    }
    Ok(())
}
