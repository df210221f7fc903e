//! A second answer to lesson 22, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Surface, matrix, mse, values};

/// For each column of the `(n, p)` matrix `features` but the first, which is all ones: the size of
/// its weight, times its population standard deviation. `weights` is `(p, 1)`, so that makes p − 1
/// numbers, none negative.
pub fn weight_importance(features: &Tensor, weights: &Tensor) -> Result<Vec<f64>> {
    let parts = features.broadcast_mul(&weights.t()?)?;
    let centred = parts.broadcast_sub(&parts.mean_keepdim(0)?)?;
    Ok(values(&centred.sqr()?.mean_keepdim(0)?.sqrt()?)?.split_off(1))
}

/// A copy of the `(n, k)` tensor `x` in which column `input` is shuffled: row `i` gets the value
/// that row `order[i]` had. The other columns stay as they are.
pub fn shuffle_input(x: &Tensor, input: usize, order: &[usize]) -> Result<Tensor> {
    let mut columns = x.t()?.to_vec2::<f64>()?;
    columns[input] = order.iter().map(|&from| columns[input][from]).collect();
    Ok(matrix(&columns.concat(), x.dim(1)?, x.dim(0)?)?.t()?)
}

/// For each column of `data.x`, how much the model's mean squared error on `data` rises when that
/// input alone is shuffled, averaged over all of `orders`. A fall counts as a negative rise.
pub fn permutation_importance(
    model: &Surface,
    data: &Dataset,
    orders: &[Vec<usize>],
) -> Result<Vec<f64>> {
    let intact = mse(&model.predict(&data.x)?, &data.y)?;
    let mut rises = vec![0.0; data.x.dim(1)?];
    for order in orders.iter().rev() {
        for (input, rise) in rises.iter_mut().enumerate() {
            let shuffled = shuffle_input(&data.x, input, order)?;
            *rise += mse(&model.predict(&shuffled)?, &data.y)? / orders.len() as f64;
        }
    }
    Ok(rises.iter().map(|error| error - intact).collect())
}

/// One series of bars for each of `measures`, with `Role::named(its name)` and its heights as they
/// are given. `inputs` are the names to write under the bars. Label both axes.
pub fn plot(inputs: &[&str], measures: &[(&'static str, Vec<f64>)]) -> Result<Figure> {
    let empty = Figure::new("Importance")
        .x_label("input")
        .y_label("size")
        .x_names(inputs);
    Ok(measures
        .iter()
        .rev()
        .fold(empty, |figure, (name, heights)| {
            figure.with(Series::bars(Role::named(name), heights))
        }))
}

fn main() {}
