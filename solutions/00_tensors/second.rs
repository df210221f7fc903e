//! A second answer to lesson 00, written from its page alone.

use anyhow::Result;
use candle_core::{Device, Tensor};

pub fn midpoint(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let sum = (a + b)?;
    Ok((sum / 2.0)?)
}

pub fn squared_sum(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let sum = (a + b)?;
    Ok((&sum * &sum)?)
}

pub fn table(numbers: &[f64], columns: usize) -> Result<Tensor> {
    let rows = numbers.len() / columns;
    let tensor = Tensor::from_vec(numbers.to_vec(), (rows, columns), &Device::Cpu)?;
    Ok(tensor)
}

pub fn income(cups: &Tensor, prices: &Tensor) -> Result<Tensor> {
    Ok(cups.broadcast_mul(prices)?)
}

pub fn income_by_day(cups: &Tensor, prices: &Tensor) -> Result<Tensor> {
    let column = prices.t()?;
    Ok(cups.matmul(&column)?)
}

pub fn total(numbers: &Tensor) -> Result<f64> {
    let sum = numbers.sum_all()?;
    Ok(sum.to_scalar::<f64>()?)
}

pub fn future_prices(prices: &Tensor, factor: f64, years: usize) -> Result<Tensor> {
    let mut rows = vec![prices.clone()];
    for year in 1..years {
        let next = (&rows[year - 1] * factor)?;
        rows.push(next);
    }
    Ok(Tensor::cat(&rows, 0)?)
}

fn main() {}
