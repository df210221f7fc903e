pub mod illustrations;
pub mod laws;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, Surface, add_noise, matrix, normal, permutation, terms, with_ones};

use crate::inputs::awkward_x;
use probe::{Probe, call};

fn six_rows(probe: &mut Probe) -> Result<Tensor> {
    let rows = [
        [1.0, -20.0, 0.5],
        [3.0, 0.0, 0.25],
        [-2.0, 50.0, 0.75],
        [6.0, 10.0, 1.5],
        [0.5, 30.0, 2.0],
        [-4.0, -10.0, 1.0],
    ];
    matrix(&probe.numbers(rows.as_flattened()), 6, 3)
}

pub fn weight_importance(
    step: fn(&Tensor, &Tensor) -> Result<Vec<f64>>,
    probe: &mut Probe,
) -> Result<()> {
    let features = with_ones(&six_rows(probe)?)?;
    let weights = probe.column(&[7.0, -2.0, 0.5, 10.0])?;
    call!(probe, "three features", step(&features, &weights))?;

    for (label, size, weight) in [
        ("one feature", 1.0, 3.0),
        ("a tiny feature", 1e-5, 1e-3),
        ("a huge feature with a tiny weight", 1e9, -3e-9),
    ] {
        let features = with_ones(&(awkward_x(probe)? * size)?)?;
        let weights = probe.column(&[-4.0, weight])?;
        call!(probe, label, step(&features, &weights))?;
    }

    let (n, k) = (probe.count(11, 12..=16), probe.count(4, 5..=6));
    let features = with_ones(&normal(probe.rng(), n, k)?)?;
    let weights = probe.column(&[0.5, 2.0, 0.0, -1.5, 3.0, -0.25, 4.0][..=k])?;
    call!(probe, "a weight of 0", step(&features, &weights))
}

pub fn shuffle_input(
    step: fn(&Tensor, usize, &[usize]) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let x = six_rows(probe)?;
    for (label, input, order) in [
        ("the middle column", 1, [2, 0, 5, 1, 3, 4]),
        ("the first column", 0, [1, 3, 2, 0, 5, 4]),
        ("the last column", 2, [5, 2, 0, 4, 1, 3]),
    ] {
        call!(probe, label, step(&x, input, &order))?;
    }

    let n = probe.count(9, 10..=14);
    for (label, n, k, input) in [
        ("more inputs", n, probe.count(5, 6..=7), 3),
        ("one input", n, 1, 0),
        ("fewer rows than inputs", 3, 5, 4),
    ] {
        let (x, order) = (normal(probe.rng(), n, k)?, permutation(probe.rng(), n));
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
        x: six_rows(probe)?,
        y: probe.column(&[-1.0, 9.0, 8.0, 25.0, 16.0, -12.0])?,
    };
    let orders = vec![vec![2, 0, 5, 1, 3, 4], vec![1, 3, 2, 4, 0, 5]];
    call!(probe, "six rows, two orders", step(&model, &data, &orders))?;

    let with_products = terms(2, 2)?;
    let unused = vec![vec![], vec![3], vec![0, 2]];
    for (label, terms, k, size, count) in [
        (
            "a model with products",
            with_products.clone(),
            2,
            1.0,
            probe.count(4, 7..=8),
        ),
        (
            "an input that the model ignores, one order",
            unused,
            4,
            1.0,
            1,
        ),
        ("tiny y", with_products, 2, 1e-4, 3),
    ] {
        let weights = probe.column(&[1.5, -2.0, 0.5, 0.75, 3.0, -1.25][..terms.len()])?;
        let model = Surface {
            terms,
            weights: (weights * size)?,
        };
        let n = probe.count(9, 10..=14);
        let x = normal(probe.rng(), n, k)?;
        let y = add_noise(&model.predict(&x)?, 0.5 * size, probe.rng())?;
        let data = Dataset { x, y };
        let orders: Vec<Vec<usize>> = (0..count).map(|_| permutation(probe.rng(), n)).collect();
        call!(probe, label, step(&model, &data, &orders))?;
    }
    Ok(())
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
    call!(probe, "two measures", step(&inputs, &measures), |figure| {
        let figure = figure?;
        ensure!(
            figure.x.names.len() == inputs.len(),
            "the bars lack their names: `.x_names(…)` writes them underneath"
        );
        Ok(figure)
    })?;

    let inputs = ["area", "age"];
    let measures = [("degree 2", probe.numbers(&[1500.0, 400.0]))];
    call!(probe, "one measure", step(&inputs, &measures))?;

    let k = probe.count(4, 5..=6);
    let inputs = &["area", "distance", "ceiling", "age", "floor", "rooms"][..k];
    let heights = normal(probe.rng(), 3, k)?.to_vec2::<f64>()?;
    let measures: Vec<_> = ["first", "second", "third"]
        .into_iter()
        .zip(heights)
        .collect();
    call!(probe, "three measures", step(inputs, &measures))
}
