use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Rng, normal, rng};

use crate::laws::{column, differ, same, series, values};

pub fn grid(step: fn(f64, f64, usize) -> Result<Tensor>) -> Result<()> {
    let numbers = values(&step(2.0, 9.0, 5)?)?;
    same(
        &numbers.len(),
        &5_usize,
        "From 2 to 9 with `n` = 5, the length of your grid is {a}.",
        "`n` is how many numbers the grid has, including both ends. The gap between two numbers is computed from `n` and the two ends.",
    )?;
    same(
        &numbers,
        &[2.0, 3.75, 5.5, 7.25, 9.0],
        "Five numbers from 2 to 9 have four gaps of 1.75, so they are {b}. Yours are {a}.",
        "The grid begins at `start` and goes to `end` in equal gaps. Its n numbers have n − 1 gaps, which together cover the distance between the two ends.",
    )?;
    same(
        &values(&step(9.0, 2.0, 3)?)?,
        &[9.0, 5.5, 2.0],
        "Your grid from 2 to 9 is right. From 9 to 2 with `n` = 3 it is {a}, and it should be {b}.",
        "The first number is always `start`. If `end` is smaller, the gap is negative and the numbers fall.",
    )
}

pub fn true_curve(step: fn(&[f64], &Tensor) -> Result<Tensor>) -> Result<()> {
    let curve = |coefficients: &[f64], x: &[f64]| values(&step(coefficients, &column(x)?)?);
    same(
        &curve(&[0.0; 4], &[3.0])?,
        &[0.0],
        "With four coefficients that are all 0, your curve at x = 3 is {a}, and it should be {b}.",
        "Each term is a coefficient times a power of x, and the power is taken of x alone. The curve is the sum of these terms, which starts from 0.",
    )?;
    same(
        &curve(&[1.0, 2.0, 4.0, 8.0, 16.0], &[1.0])?,
        &[31.0],
        "At x = 1 every power is 1, so the coefficients [1, 2, 4, 8, 16] should give their sum, {b}. Your curve is {a}.",
        "Every coefficient gives one term, however many coefficients there are, and all the terms are added up.",
    )?;
    same(
        &curve(&[1.0, 2.0, 3.0, 4.0], &[10.0, -1.0])?,
        &[4321.0, -2.0],
        "The coefficients [1, 2, 3, 4] give 1 + 20 + 300 + 4000 at x = 10, and 1 − 2 + 3 − 4 at x = −1. That is {b}, and your curve is {a}.",
        "In each row, coefficient k multiplies that row's x to the power k. The powers go 0, 1, 2, 3 and so on, and the terms are added up.",
    )
}

pub fn observe(step: fn(&[f64], &Tensor, f64, &mut Rng) -> Result<Tensor>) -> Result<()> {
    let x = column(&[1.0, 2.0, 3.0])?;
    let run = |curve: &[f64], sigma, seed| step(curve, &x, sigma, &mut rng(seed));
    same(
        &values(&run(&[5.0, 2.0], 1e-20, 1)?)?,
        &[7.0, 9.0, 11.0],
        "With `sigma` almost 0, the observations should be the true curve, which is {b} here. Yours are {a}.",
        "An observation is the true curve, counted once, plus noise. The noise has the mean 0 and the standard deviation `sigma`.",
    )?;
    let noise = values(&(run(&[10.0], 3.0, 1)? - 10.0)?)?;
    differ(
        &noise,
        &[0.0; 3],
        "With `sigma` = 3, your observations of a constant curve at 10 are all exactly 10.",
        "The noise is added to y: a random number is added to each value of the true curve, after the curve has been evaluated at the exact x.",
    )?;
    same(
        &noise,
        &values(&(run(&[100.0], 3.0, 1)? - 100.0)?)?,
        "With the same seed and `sigma`, your noise is {a} for a constant curve at 10, but {b} for a constant curve at 100.",
        "The noise comes from `rng` and is added to the true curve. The size of the noise does not depend on the height of the curve.",
    )?;
    differ(
        &values(&run(&[10.0], 3.0, 1)?)?,
        &values(&run(&[10.0], 3.0, 2)?)?,
        "Two generators with different seeds both give your observations {a}.",
        "The noise is random, and every random number comes from the generator `rng` that the step is given.",
    )?;
    same(
        &noise,
        &values(&(normal(&mut rng(1), 3, 1)? * 3.0)?)?,
        "With `sigma` = 3, the first three normal random numbers from one generator are {b}. With that generator, the noise of your three points is {a}.",
        "Each row gets exactly one random number of its own, from the first row to the last. That number comes from a normal distribution with the mean 0 and the standard deviation `sigma`, and is added unchanged.",
    )
}

pub fn plot(step: fn(&[f64], &[f64], &[f64]) -> Result<Figure>) -> Result<()> {
    let figure = step(&[2.0, 5.0], &[7.0, 9.0], &[6.0, 10.0])?;
    same(
        &series(&figure, Role::Data)?,
        &[[2.0, 5.0], [7.0, 9.0]],
        "For `x` = [2, 5] and `y` = [7, 9], your `Role::Data` series has {a}.",
        "Each observation is one point, with its `x` on the horizontal axis and its `y` on the vertical axis.",
    )?;
    same(
        &series(&figure, Role::Truth)?,
        &[[2.0, 5.0], [6.0, 10.0]],
        "For `x` = [2, 5] and `truth` = [6, 10], your `Role::Truth` series has {a}.",
        "`truth` already holds the height of the true curve at each `x`, so the line goes through those pairs.",
    )
}
