pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use polyreg::{Dataset, column, folds, normal, permutation, powers, values, with_ones};

use crate::inputs::awkward_data;
use probe::{Probe, call, fields};

fn random_rows(probe: &mut Probe, n: usize, inputs: usize) -> Result<Dataset> {
    Ok(Dataset {
        x: normal(probe.rng(), n, inputs)?,
        y: normal(probe.rng(), n, 1)?,
    })
}

/// The order of the rows is free, so they are recorded by rising y.
fn sorted(data: &Dataset) -> Result<Dataset> {
    let y = values(&data.y)?;
    let mut order: Vec<usize> = (0..y.len()).collect();
    order.sort_by(|&a, &b| y[a].total_cmp(&y[b]));
    data.take(&order)
}

pub fn split(
    step: fn(&Dataset, &[usize], usize) -> Result<(Dataset, Dataset)>,
    probe: &mut Probe,
) -> Result<()> {
    let n = probe.count(13, 11..=17);
    for (label, data, order, held_out) in [
        (
            "five rows (each part is shown by rising y)",
            awkward_data(probe)?,
            vec![3, 0, 4, 1, 2],
            2,
        ),
        (
            "two inputs, with most rows held out",
            random_rows(probe, n, 2)?,
            permutation(probe.rng(), n),
            probe.count(9, 9..=10),
        ),
    ] {
        call!(probe, label, step(&data, &order, held_out), |result| {
            let (training, test) = result?;
            Ok(fields! { "training" => sorted(&training)?, "test" => sorted(&test)? })
        })?;
    }
    Ok(())
}

pub fn features(
    step: fn(&Tensor, &Tensor, usize) -> Result<(Tensor, Tensor)>,
    probe: &mut Probe,
) -> Result<()> {
    let (n, m) = (probe.count(7, 8..=9), probe.count(11, 12..=14));
    for (label, training, test, degree) in [
        (
            "one input",
            probe.column(&[-2.0, 0.0, 4.0, 6.0])?,
            probe.column(&[3.0, 9.0, -1.0])?,
            1,
        ),
        (
            "two inputs",
            normal(probe.rng(), n, 2)?,
            normal(probe.rng(), m, 2)?,
            3,
        ),
        (
            "three inputs",
            normal(probe.rng(), n - 2, 3)?,
            normal(probe.rng(), 1, 3)?,
            2,
        ),
    ] {
        call!(probe, label, step(&training, &test, degree), |result| {
            let (training, test) = result?;
            Ok(fields! { "training" => training, "test" => test })
        })?;
    }
    Ok(())
}

pub fn score(
    step: fn(&Dataset, &[Vec<usize>], f64) -> Result<f64>,
    probe: &mut Probe,
) -> Result<()> {
    let five = awkward_data(probe)?;
    let (n, k) = (probe.count(23, 17..=29), probe.count(5, 4..=7));
    let many = random_rows(probe, n, 2)?;
    for (label, x, y, folds, lambda) in [
        (
            "only an intercept, which fits the mean",
            column(&[1.0; 5])?,
            five.y.clone(),
            vec![vec![3, 0, 4], vec![1, 2]],
            0.5,
        ),
        (
            "a parabola on five points",
            powers(&five.x, 2)?,
            five.y,
            vec![vec![4, 1], vec![0, 2], vec![3]],
            0.3,
        ),
        (
            "more rows",
            with_ones(&many.x)?,
            many.y,
            folds(&permutation(probe.rng(), n), k)?,
            0.02,
        ),
    ] {
        let (data, lambda) = (Dataset { x, y }, probe.number(lambda));
        call!(probe, label, step(&data, &folds, lambda))?;
    }
    Ok(())
}
