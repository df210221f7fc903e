use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_C, Dataset, Polynomial, Recipe, linspace, permutation};

use crate::inputs::awkward_data;
use probe::{Probe, call, fields};

fn three_points(probe: &mut Probe) -> Result<Dataset> {
    Ok(Dataset {
        x: probe.column(&[2.0, -1.0, 0.5])?,
        y: probe.column(&[4.0, 3.0, -0.5])?,
    })
}

/// Training and test data from Data C, with the training rows out of order.
fn data_c(probe: &mut Probe) -> Result<(Dataset, Dataset)> {
    let train = Recipe { n: 35, ..DATA_C }.sample(probe.seed(42))?;
    let test = Recipe { n: 15, ..DATA_C }.sample(probe.seed(43))?;
    Ok((train.take(&permutation(probe.rng(), 35))?, test))
}

pub fn split(
    step: fn(&Dataset, &[usize], usize) -> Result<(Dataset, Dataset)>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, order, n_test) in [
        (
            "five rows, two for testing",
            awkward_data(probe)?,
            vec![3, 0, 4, 1, 2],
            2,
        ),
        (
            "Data C",
            DATA_C.sample(probe.seed(42))?,
            permutation(probe.rng(), DATA_C.n),
            probe.count(15, 8..=20),
        ),
    ] {
        call!(probe, label, step(&data, &order, n_test), |parts| {
            let (train, test) = parts?;
            Ok(fields! { "train" => train, "test" => test })
        })?;
    }
    Ok(())
}

pub fn both_errors(
    step: fn(&Dataset, &Dataset, usize) -> Result<(f64, f64)>,
    probe: &mut Probe,
) -> Result<()> {
    let small = (awkward_data(probe)?, three_points(probe)?);
    for (label, (train, test), degree) in [
        ("five points, tested on three", small, 2),
        ("a line on Data C", data_c(probe)?, 1),
        ("a quintic on Data C", data_c(probe)?, 5),
    ] {
        call!(probe, label, step(&train, &test, degree), |errors| {
            let (on_train, on_test) = errors?;
            Ok(fields! { "training error" => on_train, "test error" => on_test })
        })?;
    }
    Ok(())
}

pub fn plot_fit(
    step: fn(&Dataset, &Dataset, &Polynomial, &Tensor) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let small = (awkward_data(probe)?, three_points(probe)?);
    for (label, (train, test), degree, grid) in [
        (
            "a quintic on Data C",
            data_c(probe)?,
            5,
            linspace(0.5, 2.0, 49)?,
        ),
        ("five points and three", small, 2, linspace(-2.0, 4.0, 7)?),
    ] {
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        call!(probe, label, step(&train, &test, &fit, &grid))?;
    }
    Ok(())
}

pub fn plot_errors(step: fn(&[(f64, f64)]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    for (label, pairs) in [
        ("three models", &[(0.6, 0.8), (0.08, 0.1), (0.02, 90.0)][..]),
        ("two models", &[(5.0, 3.0), (1.5, 2.5)]),
    ] {
        let vary = |&(first, second): &(f64, f64)| (probe.number(first), probe.number(second));
        let errors: Vec<(f64, f64)> = pairs.iter().map(vary).collect();
        call!(probe, label, step(&errors))?;
    }
    Ok(())
}
