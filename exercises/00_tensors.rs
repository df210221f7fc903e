//! Lesson 00: a warm-up on tensors. Read `exercises/00_tensors.md` first.
//!
//! The first step starts with a compile error. That is on purpose: fix it first.

use anyhow::Result;
use candle_core::{Device, Tensor};
use figure::slider;
use lessons::l00_tensors::illustrations;
use polyreg::values;

/// The numbers halfway between those of `a` and `b`, which have the same shape.
pub fn midpoint(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let sum = a + b;
    Ok((sum / 2.0)?)
}

/// (a + b) × (a + b), number by number. `a` and `b` have the same shape.
pub fn squared_sum(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    todo!("step `squared_sum`: add the two, then multiply the sum by itself")
}

/// A tensor of rank 2 with `columns` columns, filled with `numbers` row by row. The numbers fill
/// all the rows exactly.
pub fn table(numbers: &[f64], columns: usize) -> Result<Tensor> {
    todo!("step `table`: work out the number of rows, then make the tensor")
}

/// Each row of the `(n, p)` tensor `cups` times the `(1, p)` tensor `prices`, number by number.
/// The result has the shape `(n, p)`.
pub fn income(cups: &Tensor, prices: &Tensor) -> Result<Tensor> {
    todo!("step `income`: multiply, and ask for broadcasting")
}

/// For each row of the `(n, p)` tensor `cups`, the sum of its cups times the `(1, p)` `prices`.
/// The result has the shape `(n, 1)`.
pub fn income_by_day(cups: &Tensor, prices: &Tensor) -> Result<Tensor> {
    todo!("step `income_by_day`: make the prices a column, then take the matrix product")
}

/// The sum of all the numbers in a tensor of any shape.
pub fn total(numbers: &Tensor) -> Result<f64> {
    todo!("step `total`: add the numbers up, then read the sum out")
}

/// A `(years, p)` tensor whose first row is the `(1, p)` tensor `prices`. Each further row is the
/// row above it times `factor`. `years` is at least 1.
pub fn future_prices(prices: &Tensor, factor: f64, years: usize) -> Result<Tensor> {
    todo!("step `future_prices`: collect one row for each year, then join the rows")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/00_tensors/illustrations.rs`.

fn main() -> Result<()> {
    let factor = slider("factor", 0.8..=1.3, 1.1);
    let years = slider("years", 2..=30, 10);

    let (a, b) = (table(&[1.0, 4.0], 2)?, table(&[3.0, 5.0], 2)?);
    println!("midpoint: {:?}", values(&midpoint(&a, &b)?)?);
    println!("squared sum: {:?}", values(&squared_sum(&a, &b)?)?);

    // One row for each day. The columns are tea, coffee and juice.
    let cups = table(&[4.0, 10.0, 2.0, 6.0, 8.0, 0.0], 3)?;
    let prices = table(&[2.0, 3.0, 4.5], 3)?;
    let by_drink = income(&cups, &prices)?;
    let by_day = income_by_day(&cups, &prices)?;
    println!("income: {:?}", by_drink.to_vec2::<f64>()?);
    println!("income by day: {:?}", by_day.to_vec2::<f64>()?);
    println!("total income: {}", total(&by_day)?);

    illustrations::prices_by_year(&future_prices(&prices, factor, years)?)
}
