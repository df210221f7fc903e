pub mod illustrations;
pub mod laws;

use anyhow::Result;
use figure::Figure;
use polyreg::{DATA_A, Dataset, Diagnosis, Polynomial, Recipe};

use crate::inputs::{awkward_data, data_a, scattered};
use probe::{Probe, call, fields};

const DEGREES: [usize; 4] = [1, 3, 7, 15];

fn few_points(probe: &mut Probe) -> Result<Dataset> {
    let n = probe.count(18, 19..=24);
    Recipe { n, ..DATA_A }.sample(probe.seed(42))
}

pub fn descent_sweep(
    step: fn(&Dataset, &[usize], f64, usize) -> Result<Vec<Vec<f64>>>,
    probe: &mut Probe,
) -> Result<()> {
    let mut thousands = awkward_data(probe)?;
    thousands.x = (thousands.x * 1000.0)?;
    for (label, data, degrees, rate, epochs) in [
        (
            "five points",
            awkward_data(probe)?,
            &[1, 2][..],
            0.01,
            probe.count(4, 6..=9),
        ),
        (
            "degrees in no order",
            scattered(probe)?,
            &[4, 0, 1],
            0.001,
            6,
        ),
        // A hidden run stops before any overflow, because rounding could change the epoch at which
        // it happens.
        (
            "Data A",
            data_a(probe)?,
            &DEGREES,
            0.0005,
            probe.either(1000, 10),
        ),
        (
            "the first degree overflows at once",
            thousands,
            &[30, 2],
            1e-14,
            4,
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
        (
            "a curve through every point, and a constant",
            awkward_data(probe)?,
            scattered(probe)?,
            &[4, 0],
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
    const INFINITY: f64 = f64::INFINITY;
    // Errors are in units of σ², so the limit is at 2.
    let mut cases = vec![
        ("both errors small", 0.9, 1.1, 3.0),
        ("both errors large", 5.0, 6.0, 3.0),
        ("only the test error large", 0.1, 40.0, 3.0),
        ("only the training error large", 3.0, 1.5, 0.75),
        ("both large, the test error far more so", 2.5, 900.0, 1.5),
        (
            "both small, the training error far more so",
            0.001,
            1.9,
            1.5,
        ),
        ("no error at all", 0.0, 0.0, 1.5),
        ("no noise, and no error", 0.0, 0.0, 0.0),
        ("just under the limit", 1.999999, 1.999999, 3.0),
        ("just over it on test", 1.999999, 2.000001, 3.0),
        ("just over it on training", 2.000001, 2.000001, 0.75),
        ("both exactly at the limit", 2.0, 2.0, 0.75),
        ("at the limit on training, over it on test", 2.0, 7.0, 0.75),
        ("little noise, and a large training error", 2.5, 1.5, 0.0003),
        ("little noise, and a large test error", 1.5, 2.5, 0.0003),
        ("much noise, and small errors", 1.5, 1.8, 3e6),
        ("NaN errors", NAN, NAN, 1.5),
        ("infinite errors", INFINITY, INFINITY, 1.5),
        ("a NaN test error", 0.5, NAN, 1.5),
        ("a NaN training error", NAN, 0.5, 1.5),
        ("an infinite test error", 0.5, INFINITY, 1.5),
        ("an infinite training error", INFINITY, 0.5, 1.5),
        ("a large training error, and NaN on test", 9.0, NAN, 1.5),
        (
            "a large training error, and infinity on test",
            9.0,
            INFINITY,
            1.5,
        ),
        ("NaN on training, and a large test error", NAN, 9.0, 1.5),
        ("huge but finite errors", 1e200, 1e200, 1.5),
        ("a huge but finite test error", 0.5, 1e200, 1.5),
    ];
    // There are only four results, so a hidden run has to differ in their order too.
    let shift = probe.count(0, 1..=cases.len() - 1);
    cases.rotate_left(shift);
    for (label, on_train, on_test, sigma) in cases {
        // For errors exactly at the limit, σ is a multiple of 1/8, so that every way of computing
        // 2σ² is exact.
        let sigma = match probe.number(sigma) {
            sigma if on_train == 2.0 => (sigma * 8.0).round() / 8.0,
            sigma => sigma,
        };
        let (train_error, test_error) = (on_train * sigma * sigma, on_test * sigma * sigma);
        call!(probe, label, step(train_error, test_error, sigma))?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&Dataset, &Dataset, &[Polynomial]) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let parabola = Recipe {
        coefficients: &[-1.5, -1.0, 0.75],
        start: -2.0,
        end: 3.0,
        n: probe.count(9, 12..=16),
        sigma: 0.0,
    };
    let cubic = Recipe {
        n: 120,
        sigma: 0.0,
        ..DATA_A
    };
    let (few, five, others) = (few_points(probe)?, awkward_data(probe)?, scattered(probe)?);
    for (label, data, fitted, truth, degrees) in [
        ("18 points of Data A", &few, &few, cubic, &DEGREES[..]),
        (
            "another truth, and fits to other points",
            &others,
            &five,
            parabola,
            &[3, 0],
        ),
    ] {
        let grid = truth.sample(0)?;
        let fit = |&degree: &usize| Polynomial::fit(&fitted.x, &fitted.y, degree);
        let fits = degrees.iter().map(fit).collect::<Result<Vec<_>>>()?;
        call!(probe, label, step(&data, &grid, &fits))?;
    }
    Ok(())
}
