pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{DATA_C, Dataset, Polynomial, Recipe, linspace, permutation};

use crate::inputs::{awkward_data, first_few, scattered};
use probe::{Probe, call, fields};

fn four_points(probe: &mut Probe) -> Result<Dataset> {
    Ok(Dataset {
        x: probe.column(&[2.0, -1.0, 0.5, 4.0])?,
        y: probe.column(&[4.0, 3.0, -0.5, 6.0])?,
    })
}

/// Training and test data from Data C, with the training rows out of order.
fn data_c(probe: &mut Probe) -> Result<(Dataset, Dataset)> {
    let (n, n_test) = (probe.count(35, 36..=45), probe.count(15, 16..=20));
    let train = Recipe { n, ..DATA_C }.sample(probe.seed(42))?;
    let test = Recipe {
        n: n_test,
        ..DATA_C
    }
    .sample(probe.seed(43))?;
    Ok((train.take(&permutation(probe.rng(), n))?, test))
}

pub fn split(
    step: fn(&Dataset, &[usize], usize) -> Result<(Dataset, Dataset)>,
    probe: &mut Probe,
) -> Result<()> {
    let n = probe.count(DATA_C.n, 41..=49);
    for (label, data, order, n_test) in [
        (
            "five rows, two for testing",
            awkward_data(probe)?,
            vec![3, 0, 4, 1, 2],
            2,
        ),
        (
            "Data C",
            Recipe { n, ..DATA_C }.sample(probe.seed(42))?,
            permutation(probe.rng(), n),
            probe.count(15, 8..=14),
        ),
        (
            "repeated rows, and all but one for testing",
            awkward_data(probe)?.take(&[0, 3, 0, 1, 3, 4])?,
            vec![4, 2, 5, 1, 3, 0],
            5,
        ),
        (
            "a single test row",
            four_points(probe)?,
            vec![2, 3, 0, 1],
            1,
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
    let small = (awkward_data(probe)?, four_points(probe)?);
    let far = Dataset {
        x: probe.column(&[40.0, -0.25])?,
        y: probe.column(&[1.0, 2.5])?,
    };
    for (label, (train, test), degree) in [
        ("five points, tested on four", small, 2),
        ("a line on Data C", data_c(probe)?, 1),
        ("a quintic on Data C", data_c(probe)?, 5),
        (
            "a curve through every point, tested far away",
            (awkward_data(probe)?, far),
            4,
        ),
        (
            "a constant, which suits the test rows better",
            (scattered(probe)?, four_points(probe)?.take(&[2])?),
            0,
        ),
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
    let ((c, c_test), five, four) = (data_c(probe)?, awkward_data(probe)?, four_points(probe)?);
    let others = scattered(probe)?;
    for (label, train, test, fitted, degree, grid) in [
        (
            "a quintic on Data C",
            &c,
            &c_test,
            &c,
            5,
            linspace(0.5, 2.0, 49)?,
        ),
        (
            "a parabola fitted to other points",
            &five,
            &four,
            &others,
            2,
            linspace(-3.0, 5.0, probe.count(11, 12..=16))?,
        ),
    ] {
        let fit = Polynomial::fit(&fitted.x, &fitted.y, degree)?;
        call!(probe, label, step(&train, &test, &fit, &grid))?;
    }
    Ok(())
}

pub fn plot_errors(step: fn(&[(f64, f64)]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    for (label, on_train, on_test) in [
        (
            "three models",
            probe.numbers(&[0.6, 0.08, 0.02]),
            &[0.8, 0.1, 90.0][..],
        ),
        (
            "errors tiny and huge",
            first_few(probe, &[5.0, 1.5, 2e-8, 0.4, 0.3, 7.0], 4),
            &[3.0, 2.5, 4e9, 0.7, 60.0, 0.2],
        ),
    ] {
        let errors: Vec<(f64, f64)> = on_train.into_iter().zip(probe.numbers(on_test)).collect();
        call!(probe, label, step(&errors))?;
    }
    Ok(())
}
