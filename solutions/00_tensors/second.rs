//! A second answer to lesson 00, which works on plain numbers and with methods, not operators.

use anyhow::Result;
use candle_core::{Device, Tensor};

pub fn midpoint(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let half_the_gap = b.sub(a)?.affine(0.5, 0.0)?;
    Ok(a.add(&half_the_gap)?)
}

pub fn squared_sum(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    Ok(a.add(b)?.sqr()?)
}

pub fn table(numbers: &[f64], columns: usize) -> Result<Tensor> {
    let rows: Vec<&[f64]> = numbers.chunks(columns).collect();
    Ok(Tensor::new(rows, &Device::Cpu)?)
}

pub fn income(cups: &Tensor, prices: &Tensor) -> Result<Tensor> {
    let repeated = prices.repeat((cups.dim(0)?, 1))?;
    Ok(repeated.mul(cups)?)
}

pub fn income_by_day(cups: &Tensor, prices: &Tensor) -> Result<Tensor> {
    Ok(income(cups, prices)?.sum_keepdim(1)?)
}

pub fn total(numbers: &Tensor) -> Result<f64> {
    let mut sum = 0.0;
    for number in polyreg::values(numbers)? {
        sum += number;
    }
    Ok(sum)
}

pub fn future_prices(prices: &Tensor, factor: f64, years: usize) -> Result<Tensor> {
    let mut so_far = prices.clone();
    for year in 1..years {
        let later = prices.affine(factor.powi(year as i32), 0.0)?;
        so_far = Tensor::cat(&[so_far, later], 0)?;
    }
    Ok(so_far)
}

fn main() {}
