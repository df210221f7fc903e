use anyhow::Result;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Diagnosis, Polynomial, Recipe};

use crate::inputs::{awkward_data, data_a};
use probe::{Probe, call, fields};

const DEGREES: [usize; 4] = [1, 3, 7, 15];

fn few_points(probe: &mut Probe) -> Result<Dataset> {
    Recipe { n: 18, ..DATA_A }.sample(probe.seed(42))
}

pub fn descent_sweep(
    step: fn(&Dataset, &[usize], f64, usize) -> Result<Vec<Vec<f64>>>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, degrees, rate, epochs) in [
        (
            "five points",
            awkward_data(probe)?,
            &[1, 2][..],
            0.01,
            probe.count(4, 3..=7),
        ),
        ("falling degrees", awkward_data(probe)?, &[3, 1], 0.001, 3),
        // A hidden run stops before any overflow, whose epoch could turn on a last digit.
        (
            "Data A",
            data_a(probe)?,
            &DEGREES,
            0.0005,
            probe.either(1000, 10),
        ),
    ] {
        let rate = probe.number(rate);
        call!(probe, label, step(&data, degrees, rate, epochs), |curves| {
            // An overflow shows as infinity or as NaN, depending on the order of a sum.
            let settle = |loss: &f64| if loss.is_nan() { f64::INFINITY } else { *loss };
            let settled = |losses: &Vec<f64>| losses.iter().map(settle).collect::<Vec<_>>();
            Ok(fields! { "losses" => curves?.iter().map(settled).collect::<Vec<_>>() })
        })?;
    }
    Ok(())
}

pub fn exact_sweep(
    step: fn(&Dataset, &Dataset, &[usize]) -> Result<Vec<(f64, f64)>>,
    probe: &mut Probe,
) -> Result<()> {
    let three_points = Dataset {
        x: probe.column(&[-1.0, 0.5, 2.0])?,
        y: probe.column(&[3.0, -0.5, 4.0])?,
    };
    for (label, train, test, degrees) in [
        (
            "five points, tested on three",
            awkward_data(probe)?,
            three_points,
            &[2, 1, 3][..],
        ),
        (
            "18 points of Data A",
            few_points(probe)?,
            DATA_A.sample(probe.seed(43))?,
            &DEGREES,
        ),
    ] {
        call!(probe, label, step(&train, &test, degrees), |errors| {
            let (on_train, on_test): (Vec<f64>, Vec<f64>) = errors?.into_iter().unzip();
            Ok(fields! { "training errors" => on_train, "test errors" => on_test })
        })?;
    }
    Ok(())
}

pub fn diagnose(step: fn(f64, f64, f64) -> Result<Diagnosis>, probe: &mut Probe) -> Result<()> {
    const NAN: f64 = f64::NAN;
    // Errors are in units of σ², so the limit is at 2.
    let mut cases = vec![
        ("both errors small", 0.9, 1.1, 3.0),
        ("both errors large", 5.0, 6.0, 3.0),
        ("only the test error large", 0.1, 40.0, 3.0),
        ("only the training error large", 3.0, 1.5, 0.5),
        ("just under the limit", 1.99, 1.99, 3.0),
        ("just over it on test", 1.99, 2.01, 3.0),
        ("just over it on training", 2.01, 2.01, 0.5),
        ("both exactly at the limit", 2.0, 2.0, 0.5),
        ("NaN errors", NAN, NAN, 1.5),
        ("infinite errors", f64::INFINITY, f64::INFINITY, 1.5),
        ("a NaN test error", 0.5, NAN, 1.5),
        ("a NaN training error", NAN, 0.5, 1.5),
        ("huge but finite errors", 1e200, 1e200, 1.5),
    ];
    // There are only four results, so a hidden run has to differ in their order too.
    let shift = probe.count(0, 1..=cases.len() - 1);
    cases.rotate_left(shift);
    for (label, on_train, on_test, sigma) in cases {
        // In eighths, so that every way of writing 2σ² is exact.
        let sigma = (probe.number(sigma) * 8.0).round() / 8.0;
        let (train_error, test_error) = (on_train * sigma * sigma, on_test * sigma * sigma);
        call!(probe, label, step(train_error, test_error, sigma))?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&Dataset, &Dataset, &[Polynomial]) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, data, n, degrees) in [
        ("18 points of Data A", few_points(probe)?, 120, &DEGREES[..]),
        ("five points", awkward_data(probe)?, 7, &[2]),
    ] {
        let grid = Recipe {
            n,
            sigma: 0.0,
            ..DATA_A
        }
        .sample(0)?;
        let fit = |&degree: &usize| Polynomial::fit(&data.x, &data.y, degree);
        let fits = degrees.iter().map(fit).collect::<Result<Vec<_>>>()?;
        call!(probe, label, step(&data, &grid, &fits))?;
    }
    Ok(())
}
