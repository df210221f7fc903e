use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, Surface, add_noise, matrix, normal, permutation, terms, with_ones};

use probe::{Probe, call};

fn four_rows(probe: &mut Probe) -> Result<Tensor> {
    let rows = [
        [1.0, -20.0, 0.5],
        [3.0, 0.0, 0.25],
        [-2.0, 50.0, 0.75],
        [6.0, 10.0, 1.5],
    ];
    matrix(&probe.numbers(rows.as_flattened()), 4, 3)
}

pub fn weight_importance(
    step: fn(&Tensor, &Tensor) -> Result<Vec<f64>>,
    probe: &mut Probe,
) -> Result<()> {
    let features = with_ones(&four_rows(probe)?)?;
    let weights = probe.column(&[7.0, -2.0, 0.5, 10.0])?;
    call!(probe, "three features", step(&features, &weights))?;

    let features = with_ones(&probe.column(&[-2.0, -0.5, 0.0, 1.5, 3.0])?)?;
    let weights = probe.column(&[-4.0, 3.0])?;
    call!(probe, "one feature", step(&features, &weights))
}

pub fn shuffle_input(
    step: fn(&Tensor, usize, &[usize]) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let x = four_rows(probe)?;
    for (label, input, order) in [
        ("the middle column", 1, [2, 0, 3, 1]),
        ("the first column", 0, [1, 3, 2, 0]),
        ("the last column", 2, [3, 2, 0, 1]),
    ] {
        call!(probe, label, step(&x, input, &order))?;
    }
    Ok(())
}

pub fn permutation_importance(
    step: fn(&Surface, &Dataset, &[Vec<usize>]) -> Result<Vec<f64>>,
    probe: &mut Probe,
) -> Result<()> {
    // The last weight has the wrong sign for this y, so shuffling its input helps.
    let model = Surface {
        terms: terms(3, 1)?,
        weights: probe.column(&[2.0, 3.0, 0.25, -2.0])?,
    };
    let data = Dataset {
        x: four_rows(probe)?,
        y: probe.column(&[-1.0, 9.0, 8.0, 25.0])?,
    };
    let orders = vec![vec![2, 0, 3, 1], vec![1, 3, 2, 0]];
    call!(probe, "four rows, two orders", step(&model, &data, &orders))?;

    let model = Surface {
        terms: terms(2, 2)?,
        weights: probe.column(&[1.5, -2.0, 0.5, 0.75, 3.0, -1.25])?,
    };
    let n = probe.count(9, 7..=14);
    let x = normal(probe.rng(), n, 2)?;
    let y = add_noise(&model.predict(&x)?, 0.5, probe.rng())?;
    let data = Dataset { x, y };
    let orders: Vec<Vec<usize>> = (0..3).map(|_| permutation(probe.rng(), n)).collect();
    call!(probe, "a model with products", step(&model, &data, &orders))
}

pub fn plot(
    step: fn(&[&str], &[(&'static str, Vec<f64>)]) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let inputs = ["area", "distance", "ceiling"];
    let measures = [
        ("raw weight", probe.numbers(&[2.0, 16.0, 82.0])),
        ("permutation", probe.numbers(&[70.0, 33.0, -3.0])),
    ];
    call!(probe, "two measures", step(&inputs, &measures))?;

    let inputs = ["area", "age"];
    let measures = [("degree 2", probe.numbers(&[1500.0, 400.0]))];
    call!(probe, "one measure", step(&inputs, &measures))
}
