//! Lesson 22: which inputs matter? Read `exercises/22_explain_the_model.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l22_explain_the_model::illustrations::{
    self, BEND, INPUTS, flats, percentages, shuffles,
};
use polyreg::{Dataset, Scaler, Surface, column, matrix, mse, permutation, products, values};

/// For each column of the `(n, p)` matrix `features`, the absolute value of its weight times its
/// population standard deviation. The first column is all ones, and is left out. No other column is
/// constant. `weights` is `(p, 1)`, so the result has p − 1 numbers.
pub fn weight_importance(features: &Tensor, weights: &Tensor) -> Result<Vec<f64>> {
    todo!("step `weight_importance`: convert each weight to the units of y")
}

/// A copy of the `(n, k)` tensor `x` in which column `input` is shuffled: row `i` gets the value
/// that row `order[i]` had. The other columns stay as they are.
pub fn shuffle_input(x: &Tensor, input: usize, order: &[usize]) -> Result<Tensor> {
    todo!("step `shuffle_input`: read from the original, and write to a copy")
}

/// For each column of `data.x`, how much the model's mean squared error on `data` rises when only
/// that input is shuffled, averaged over all of `orders`. If the error falls, the rise is negative.
pub fn permutation_importance(
    model: &Surface,
    data: &Dataset,
    orders: &[Vec<usize>],
) -> Result<Vec<f64>> {
    todo!("step `permutation_importance`: compare the errors with and without shuffling")
}

/// Draws one series of bars for each `(name, heights)` in `measures`, with `Role::named(name)` and
/// the heights unchanged. `inputs` are the names to write under the bars. Label both axes.
pub fn plot(inputs: &[&str], measures: &[(&'static str, Vec<f64>)]) -> Result<Figure> {
    todo!("step `plot`: write the names on the x axis, then add the bars of each measure")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/22_explain_the_model/illustrations.rs`.

fn main() -> Result<()> {
    let units = slider("units", 1.0..=1000.0, 1.0);
    let bend = slider("bend", 0.0..=0.12, BEND);

    let (train, test) = (flats(units, bend, 42)?, flats(units, bend, 43)?);
    let orders = shuffles(&test)?;
    let by_weight =
        |fit: &Surface| weight_importance(&products(&train.x, &fit.terms)?, &fit.weights);
    let by_shuffling = |fit: &Surface| permutation_importance(fit, &test, &orders);

    let plane = Surface::fit(&train.x, &train.y, 1)?;
    let measures = [
        ("raw weight", values(&plane.weights.abs()?)?.split_off(1)),
        ("standardised weight", by_weight(&plane)?),
        ("permutation", by_shuffling(&plane)?),
    ];
    println!("Degree 1, for {INPUTS:?}");
    for (name, sizes) in &measures {
        println!("  {name:19} {sizes:8.2?}");
    }
    let shares = measures.map(|(name, sizes)| (name, percentages(&sizes)));
    plot(&INPUTS, &shares)?.save("22_three_measures")?;

    let curved = Surface::fit(&train.x, &train.y, 2)?;
    illustrations::print_by_term(&curved, &by_weight(&curved)?);
    illustrations::two_models(plot, by_shuffling(&plane)?, by_shuffling(&curved)?)
}
