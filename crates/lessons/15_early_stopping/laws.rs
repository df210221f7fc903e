use anyhow::{Context, Result};
use candle_core::{Tensor, Var};
use figure::{Figure, Role};
use polyreg::Dataset;

use crate::laws::{column, data, holds, same, series, values};

pub fn checkpoint(step: fn(&Var, f64, f64) -> Result<Option<Tensor>>) -> Result<()> {
    let weights = Var::from_tensor(&column(&[5.0, -7.0])?)?;
    for (loss, lowest, expected) in [
        (2.0, 4.0, "Some"),
        (6.0, 4.0, "None"),
        (4.0, 4.0, "None"),
        (f64::NAN, 4.0, "None"),
        (2.0, f64::INFINITY, "Some"),
        (f64::NAN, f64::INFINITY, "None"),
        (3.999999999, 4.0, "Some"),
    ] {
        let returned = step(&weights, loss, lowest)?.map_or("None", |_| "Some");
        holds(
            returned == expected,
            &(),
            &format!(
                "For `loss` = {loss} and `lowest` = {lowest}, your step returns `{returned}`, and it should return `{expected}`."
            ),
            "The weights are saved exactly when `loss` is strictly below `lowest`, by any amount. An equal loss, a higher loss and NaN all give `None`.",
        )?;
    }
    let saved = step(&weights, 2.0, 4.0)?.context("nothing is saved")?;
    same(
        &values(&saved)?,
        &[5.0, -7.0],
        "For the weights {b} and a new lowest loss, your checkpoint holds {a}.",
        "A checkpoint holds the numbers that are in `weights` at that moment, unchanged.",
    )?;
    weights.set(&column(&[0.0, 0.0])?)?;
    same(
        &values(&saved)?,
        &[5.0, -7.0],
        "Your checkpoint held {b}. Then the weights were set to zero, and now your checkpoint holds {a}.",
        "A checkpoint needs its own copy of the numbers. In candle, the results of `clone` and `detach` share their numbers with the `Var`, so they change when training continues.",
    )
}

pub fn train(
    step: fn(&Var, &Dataset, &Dataset, f64, usize, usize) -> Result<Vec<f64>>,
) -> Result<()> {
    let (training, validation) = (data(&[1.0; 3], &[0.0; 3])?, data(&[1.0; 2], &[3.0; 2])?);
    let run = |rate, epochs, patience| {
        let weights = Var::from_tensor(&column(&[-16.0])?)?;
        let losses = step(&weights, &training, &validation, rate, epochs, patience)?;
        anyhow::Ok((losses, values(&weights)?))
    };
    let (falling, _) = run(0.25, 3, 9)?;
    same(
        &falling.first(),
        &361.0,
        "With a column of ones, a starting weight of -16, every training y at 0 and every validation y at 3, the first loss should be (-16 - 3)² = 361. Yours is {a}.",
        "Each epoch records the mean squared error on `validation` before it updates. So the first loss is that of the numbers that `weights` holds at the start.",
    )?;
    same(
        &falling,
        &[361.0, 121.0, 49.0],
        "Descent on the training rows takes a weight from -16 to -8 and then to -4. With every validation y at 3, three epochs should record {b}, and yours record {a}.",
        "Each of the `epochs` records one loss, and then makes one update on `training` alone. The new numbers must be stored in `weights`, so that the next epoch starts from them.",
    )?;
    same(
        &run(0.75, 9, 2)?.0,
        &[361.0, 25.0, 49.0, 1.0, 16.0, 6.25],
        "For the losses {b}, the epochs waited are 0, 0, 1, 0, 1 and 2, so a patience of 2 ends training with exactly these six. Your losses are {a}.",
        "Count the epochs since the lowest loss so far, and start again from 0 at each new lowest loss. Training stops when that count reaches the patience, and every loss up to then is returned.",
    )?;
    for (rate, epochs, patience, best) in [(0.75, 9, 2, 2.0), (0.75, 5, 9, 2.0), (0.25, 3, 9, -4.0)]
    {
        let (losses, weights) = run(rate, epochs, patience)?;
        same(
            &weights,
            &[best],
            &format!(
                "With {epochs} epochs and a patience of {patience}, your losses are {losses:?}. The lowest belongs to the weights {{b}}, but afterwards `weights` holds {{a}}."
            ),
            "Whichever way training stops, the weights with the lowest recorded loss are put back into `weights`. They must be saved as a copy, before the update that follows that loss.",
        )?;
    }
    Ok(())
}

pub fn elbow(step: fn(&[f64]) -> Result<usize>) -> Result<()> {
    let losses = [25.0, 15.0, 11.0, 6.0, 4.0, 2.0, 1.0];
    same(
        &step(&losses)?,
        &3_usize,
        "For the losses [25, 15, 11, 6, 4, 2, 1], the line is [25, 21, 17, 13, 9, 5, 1], so the gaps are [0, 6, 6, 7, 5, 3, 0]. The largest is at epoch 3, and your elbow is {a}.",
        "Draw a straight line from the first loss to the last, on linear axes. The gap is that line minus the loss, and the elbow is the epoch with the largest gap, counted from 0.",
    )?;
    same(
        &step(&[10.0, 21.0, 8.0, 12.0, 9.0, 14.0, 14.0, 17.0])?,
        &4_usize,
        "For the losses [10, 21, 8, 12, 9, 14, 14, 17], the line rises from 10 to 17, so the gaps are [0, -10, 4, 1, 5, 1, 2, 0]. The largest is at epoch 4, and your elbow is {a}.",
        "The line ends at the last loss, even if that is not the lowest. A loss above the line has a negative gap, and the elbow has the largest gap of all the epochs.",
    )?;
    same(
        &step(&[109.0, 105.0, 103.125, 102.0, 101.0])?,
        &1_usize,
        "For the losses [109, 105, 103.125, 102, 101], the line is [109, 107, 105, 103, 101], so the gaps are [0, 2, 1.875, 1, 0]. The largest is at epoch 1, and your elbow is {a}.",
        "The line passes exactly through the first loss and the last, and each gap is the line's height minus the loss. The last epoch T is one less than the number of losses.",
    )?;
    same(
        &step(&[9.0, 4.0, 2.0, 1.5, 1.0])?,
        &1_usize,
        "For the losses [9, 4, 2, 1.5, 1], the gaps are [0, 3, 3, 1.5, 0]. The elbow should be epoch 1, and yours is {a}.",
        "When several epochs have the same largest gap, the elbow is the earliest of them.",
    )
}

pub fn plot(step: fn(&[f64], &[f64], usize) -> Result<Figure>) -> Result<()> {
    let (training, validation) = ([30.0, 8.0, 5.0, 2.0], [25.0, 9.0, 4.0, 6.0]);
    let figure = step(&training, &validation, 2)?;
    for (role, losses) in [
        (Role::TrainingError, training),
        (Role::ValidationError, validation),
    ] {
        let line = series(&figure, role.clone())?;
        same(
            &line.y,
            &losses,
            &format!("The {role} is given as {{b}}, but your line for it has the heights {{a}}."),
            "Each line shows all the losses of its own list, as they are given.",
        )?;
        same(
            &line.x,
            &[1.0, 2.0, 3.0, 4.0],
            "For four epochs, a line of yours has the x values {a}, and they should be {b}.",
            "The x of each loss is its epoch + 1, because a logarithmic axis has no 0. `.log_x()` changes the axis, so the numbers stay as they are.",
        )?;
    }
    same(
        &series(&figure, Role::named("best epoch"))?.x,
        &[3.0],
        "For `best` = 2, your vertical line is at x = {a}, and it should be at 3.",
        "The vertical line marks the best epoch. Like the losses, it is drawn at epoch + 1.",
    )
}
