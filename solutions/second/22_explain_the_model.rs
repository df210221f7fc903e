//! Lesson 22 in tensors, with the orders as the outer loop.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Surface, take_rows, values};

pub fn weight_importance(features: &Tensor, weights: &Tensor) -> Result<Vec<f64>> {
    let parts = features.broadcast_mul(&weights.t()?)?;
    let centred = parts.broadcast_sub(&parts.mean_keepdim(0)?)?;
    Ok(values(&centred.sqr()?.mean(0)?.sqrt()?)?.split_off(1))
}

pub fn shuffle_input(x: &Tensor, input: usize, order: &[usize]) -> Result<Tensor> {
    let mut columns = x.chunk(x.dim(1)?, 1)?;
    columns[input] = take_rows(&columns[input], order)?;
    Ok(Tensor::cat(&columns, 1)?)
}

pub fn permutation_importance(
    model: &Surface,
    data: &Dataset,
    orders: &[Vec<usize>],
) -> Result<Vec<f64>> {
    let squares = |x: &Tensor| -> Result<f64> {
        Ok((model.predict(x)? - &data.y)?
            .sqr()?
            .sum_all()?
            .to_scalar()?)
    };
    let (n, k) = data.x.dims2()?;
    let mut rises = vec![-squares(&data.x)? / n as f64; k];
    for order in orders.iter().rev() {
        for (input, rise) in rises.iter_mut().enumerate() {
            *rise += squares(&shuffle_input(&data.x, input, order)?)? / (n * orders.len()) as f64;
        }
    }
    Ok(rises)
}

pub fn plot(inputs: &[&str], measures: &[(&'static str, Vec<f64>)]) -> Result<Figure> {
    let empty = Figure::new("Importance")
        .x_label("what")
        .y_label("how much");
    let bars = measures.iter().rev();
    let bars = bars.map(|measure| Series::bars(Role::named(measure.0), &measure.1));
    Ok(bars.fold(empty, Figure::with).x_names(inputs))
}

fn main() {}
