//! Lesson 22: which inputs matter? Read `exercises/22_explain_the_model.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{
    Dataset, Scaler, Surface, add_noise, column, matrix, mse, permutation, products, rng, values,
};
use rand::Rng as _;

/// For each column of the `(n, p)` matrix `features` but the first, which is all ones: the size of
/// its weight, times its population standard deviation. `weights` is `(p, 1)`, so that makes p − 1
/// numbers, none negative. No other column is constant.
pub fn weight_importance(features: &Tensor, weights: &Tensor) -> Result<Vec<f64>> {
    todo!("step `weight_importance`: put every weight in the units of y")
}

/// A copy of the `(n, k)` tensor `x` in which column `input` is shuffled: row `i` gets the value
/// that row `order[i]` had. The other columns stay as they are.
pub fn shuffle_input(x: &Tensor, input: usize, order: &[usize]) -> Result<Tensor> {
    todo!("step `shuffle_input`: read from the original, and write to a copy")
}

/// For each column of `data.x`, how much the model's mean squared error on `data` rises when that
/// input alone is shuffled, averaged over all of `orders`. A fall counts as a negative rise.
pub fn permutation_importance(
    model: &Surface,
    data: &Dataset,
    orders: &[Vec<usize>],
) -> Result<Vec<f64>> {
    todo!("step `permutation_importance`: score the intact data, then each shuffle")
}

/// One series of bars for each of `measures`, with `Role::named(its name)` and its heights as they
/// are given. `inputs` are the names to write under the bars. Label both axes.
pub fn plot(inputs: &[&str], measures: &[(&'static str, Vec<f64>)]) -> Result<Figure> {
    todo!("step `plot`: name the places on the x axis, then add the bars of each measure")
}

pub const INPUTS: [&str; 4] = ["area", "distance", "ceiling", "age"];

pub const BEND: f64 = 0.06;

/// 400 flats, and their prices in thousands. The ceiling is given in `units` to the metre, and
/// `bend` is how much buyers like the newest and the oldest flats.
pub fn flats(units: f64, bend: f64, seed: u64) -> Result<Dataset> {
    let mut rng = rng(seed);
    let (mut x, mut y) = (Vec::new(), Vec::new());
    for _ in 0..400 {
        let area: f64 = rng.random_range(40.0..160.0); // square metres
        let distance: f64 = rng.random_range(0.0..10.0); // kilometres from the centre
        let ceiling: f64 = rng.random_range(2.3..2.9); // metres
        let age: f64 = rng.random_range(0.0..100.0); // years
        x.extend([area, distance, units * ceiling, age]);
        y.push(2.5 * area - 20.0 * distance + 100.0 * ceiling + bend * (age - 50.0).powi(2));
    }
    Ok(Dataset {
        x: matrix(&x, y.len(), INPUTS.len())?,
        y: add_noise(&column(&y)?, 15.0, &mut rng)?,
    })
}

/// Ten shuffles of the rows of `data`.
pub fn shuffles(data: &Dataset) -> Result<Vec<Vec<usize>>> {
    let (mut rng, n) = (rng(1), data.y.dim(0)?);
    Ok((0..10).map(|_| permutation(&mut rng, n)).collect())
}

fn main() -> Result<()> {
    let units = slider("units", 1.0..=1000.0, 1.0);
    let bend = slider("bend", 0.0..=0.12, BEND);

    let (train, test) = (flats(units, bend, 42)?, flats(units, bend, 43)?);
    let orders = shuffles(&test)?;
    let by_weight =
        |fit: &Surface| weight_importance(&products(&train.x, &fit.terms)?, &fit.weights);

    let plane = Surface::fit(&train.x, &train.y, 1)?;
    let raw = values(&plane.weights.abs()?)?.split_off(1);
    let by_shuffling = permutation_importance(&plane, &test, &orders)?;
    let measures = [
        ("raw weight", raw),
        ("standardised weight", by_weight(&plane)?),
        ("permutation", by_shuffling.clone()),
    ];
    println!("Degree 1, for {INPUTS:?}");
    for (name, sizes) in &measures {
        println!("  {name:19} {sizes:8.2?}");
    }
    let shares = measures.map(|(name, sizes)| (name, percentages(&sizes)));
    plot(&INPUTS, &shares)?.save("22_three_measures")?;

    let curved = Surface::fit(&train.x, &train.y, 2)?;
    println!("Degree 2, standardised weights");
    for (term, size) in curved.terms[1..].iter().zip(by_weight(&curved)?) {
        let factors: Vec<&str> = term.iter().map(|&input| INPUTS[input]).collect();
        println!("  {:19} {size:5.0}", factors.join(" × "));
    }
    let again = permutation_importance(&curved, &test, &orders)?;
    println!("Degree 2, permutation {again:7.1?}");
    let mut figure = plot(&INPUTS, &[("degree 1", by_shuffling), ("degree 2", again)])?;
    figure.title = "The same inputs, in a straight model and in one that can bend".into();
    figure
        .y_label("rise in test error when shuffled")
        .save("22_two_models")
}

/// The measures have different units, so they are drawn as shares of their own totals.
fn percentages(sizes: &[f64]) -> Vec<f64> {
    let total: f64 = sizes.iter().sum();
    sizes.iter().map(|size| 100.0 * size / total).collect()
}
