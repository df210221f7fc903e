use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};

use crate::laws::{column, differ, holds, same, series, values};

pub fn features(step: fn(&Tensor, usize) -> Result<Tensor>) -> Result<()> {
    let at_three = values(&step(&column(&[3.0])?, 3)?)?;
    holds(
        at_three.contains(&1.0),
        &at_three,
        "For x = 3 and degree 3, your features are {a}, with no 1 among them.",
        "The first column is x to the power 0, which is 1 for every x. The weight of that column is the intercept.",
    )?;
    same(
        &at_three,
        &[1.0, 3.0, 9.0, 27.0],
        "For x = 3 and degree 3, your features are {a}, and they should be {b}.",
        "Column k is x to the power k, from k = 0 up to the degree.",
    )?;
    same(
        &step(&column(&[2.0, 3.0])?, 1)?.to_vec2::<f64>()?,
        &[[1.0, 2.0], [1.0, 3.0]],
        "Your features are right for one point. For x = [2, 3] and degree 1 they are {a}, and they should be {b}.",
        "Each point has one row, which holds the powers of that point alone.",
    )
}

pub fn mse(step: fn(&Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    let loss = |prediction: &[f64], y: &[f64]| step(&column(prediction)?, &column(y)?);
    same(
        &loss(&[1.0, -1.0], &[0.0, 0.0])?,
        &loss(&[1.0, 1.0], &[0.0, 0.0])?,
        "Errors of 1 and -1 give your loss {a}, but errors of 1 and 1 give {b}.",
        "Each error is squared before the mean is taken, so positive and negative errors count equally.",
    )?;
    same(
        &loss(&[5.0], &[2.0])?,
        &9.0,
        "For one prediction of 5 where y is 2, your loss is {a}, and it should be 9.",
        "The loss of one point is the square of its error, which is the difference between the prediction and y. There is no other operation.",
    )?;
    same(
        &loss(&[5.0, 5.0], &[2.0, 2.0])?,
        &9.0,
        "One point with an error of 3 gives your loss 9, but two such points give {a}.",
        "The loss is the mean over the points, so it does not depend on how many points there are.",
    )
}

pub fn train(step: fn(&Tensor, &Tensor, f64, usize) -> Result<(Tensor, Vec<f64>)>) -> Result<()> {
    let (features, y) = (column(&[1.0, 1.0])?, column(&[2.0, 2.0])?);
    let run = |rate, epochs| step(&features, &y, rate, epochs);
    let (weights, losses) = run(0.25, 1)?;
    same(
        &losses,
        &[4.0],
        "With every y at 2 and one epoch, your losses are {a}, and they should be {b}.",
        "Training starts from zero weights, and each epoch records one loss, the mean squared error, before its update.",
    )?;
    differ(
        &values(&run(0.01, 3)?.0)?,
        &values(&run(0.01, 1)?.0)?,
        "Your weights are {a} after one epoch, and the same after three.",
        "Each epoch starts from the weights that result from the previous epoch.",
    )?;
    same(
        &[values(&weights)?, values(&run(0.25, 2)?.0)?].concat(),
        &[1.0, 1.5],
        "With a column of ones, every y at 2 and rate 0.25, the gradient is -4 at weight 0, and -2 at weight 1. So one and two epochs should give the weights {b}, and yours give {a}.",
        "Each epoch computes the gradient at the current weights, and subtracts the rate times that gradient from the weights.",
    )?;
    same(
        &[run(0.5, 6)?.1.len(), run(1.5, 6)?.1.len()],
        &[6_usize, 6],
        "In six epochs, one descent that converges at once and one whose loss rises record {a} losses.",
        "Training runs for exactly `epochs` epochs. It does not stop when the loss stops changing, or when the loss rises.",
    )
}

pub fn plot(step: fn(&[f64]) -> Result<Figure>) -> Result<()> {
    let line = series(&step(&[100.0, 10.0, 1.0])?, Role::Loss(3))?;
    same(
        &line.y,
        &[100.0, 10.0, 1.0],
        "For the losses {b}, your line has the heights {a}.",
        "The heights are the losses themselves. `.log_y()` changes the axis, so you pass the numbers unchanged.",
    )?;
    same(
        &line.x,
        &[0.0, 1.0, 2.0],
        "For three losses, your line has the x values {a}, and they should be {b}.",
        "The x of each loss is its epoch, counted from 0.",
    )
}
