use anyhow::Result;
use candle_core::Tensor;

use crate::laws::{rows, same, values};

pub fn midpoint(step: fn(&Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    same(
        &values(&step(&rows(&[&[2.0, 10.0]])?, &rows(&[&[4.0, 20.0]])?)?)?,
        &[3.0, 15.0],
        "Halfway between [2, 10] and [4, 20] is {b}. Your result is {a}.",
        "Each number of `a` is added to the number at the same place in `b`, and the whole sum is divided by 2.",
    )
}

pub fn squared_sum(step: fn(&Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    let result = |a: &[f64], b: &[f64]| values(&step(&rows(&[a])?, &rows(&[b])?)?);
    same(
        &result(&[3.0], &[-3.0])?,
        &[0.0],
        "The sum of 3 and −3 is 0, so the result should be {b}. Yours is {a}.",
        "The two tensors are added first. Only their sum is multiplied by itself.",
    )?;
    same(
        &result(&[1.0, 4.0], &[2.0, 6.0])?,
        &[9.0, 100.0],
        "[1, 4] plus [2, 6] is [3, 10], and that times itself is {b}. Your result is {a}.",
        "`+` and `*` work number by number: each number meets only the one at the same place in the other tensor.",
    )
}

pub fn table(step: fn(&[f64], usize) -> Result<Tensor>) -> Result<()> {
    let numbers = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    let table = step(&numbers, 2)?;
    same(
        &table.dims(),
        &[4_usize, 2],
        "Eight numbers in two columns have the shape {b}. Your tensor has the shape {a}.",
        "A shape gives the number of rows and then the number of columns. Their product is the count of the numbers.",
    )?;
    same(
        &values(&table)?,
        &numbers,
        "For the numbers 1 to 8, your tensor reads {a}, row by row.",
        "The numbers keep their order. They fill the first row from left to right, and then the next row.",
    )
}

pub fn income(step: fn(&Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    let cups = rows(&[&[1.0, 2.0], &[3.0, 4.0], &[5.0, 6.0]])?;
    same(
        &values(&step(&cups, &rows(&[&[10.0, 100.0]])?)?)?,
        &[10.0, 200.0, 30.0, 400.0, 50.0, 600.0],
        "The cups [1, 2], [3, 4] and [5, 6] at the prices [10, 100] give {b}, row by row. Your result is {a}.",
        "Each number of cups is multiplied by the price of its own column, and nothing is added up.",
    )
}

pub fn income_by_day(step: fn(&Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    let cups = rows(&[&[1.0, 2.0], &[3.0, 4.0], &[5.0, 6.0]])?;
    same(
        &values(&step(&cups, &rows(&[&[10.0, 100.0]])?)?)?,
        &[210.0, 430.0, 650.0],
        "The cups [1, 2], [3, 4] and [5, 6] at the prices [10, 100] give {b}. Your result is {a}.",
        "Each row gives one number: its cups are multiplied by their prices, and those products are added up.",
    )
}

pub fn total(step: fn(&Tensor) -> Result<f64>) -> Result<()> {
    same(
        &step(&rows(&[&[1.0, 20.0], &[300.0, 4000.0]])?)?,
        &4321.0,
        "The rows [1, 20] and [300, 4000] add up to {b}. Your total is {a}.",
        "Every number counts once, in every row and every column.",
    )
}

pub fn future_prices(step: fn(&Tensor, f64, usize) -> Result<Tensor>) -> Result<()> {
    let future = |years| values(&step(&rows(&[&[3.0]])?, 10.0, years)?);
    same(
        &future(1)?,
        &[3.0],
        "For the price 3 and one year, your result is {a}, and it should be {b}.",
        "The result has `years` rows, and its first row is `prices` without any change.",
    )?;
    same(
        &future(4)?,
        &[3.0, 30.0, 300.0, 3000.0],
        "The price 3 with the factor 10 gives {b} in four years. Your result is {a}.",
        "Each row is the row just above it times `factor`, so the loop has to keep the latest row.",
    )
}
