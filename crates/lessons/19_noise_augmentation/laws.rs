use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, Rng, normal, rng};

use crate::laws::{column, data, holds, rows, same, series, values};

pub fn augment(
    step: fn(&Dataset, usize, usize, f64, f64, &mut Rng, &mut Rng) -> Result<Dataset>,
) -> Result<()> {
    let points = data(&[2.0, 3.0], &[5.0, 7.0])?;
    let run = |on_x, on_features| step(&points, 2, 2, on_x, on_features, &mut rng(1), &mut rng(2));
    let (clean, shaken, noisy) = (run(0.0, 0.0)?.x, run(0.5, 0.0)?.x, run(0.5, 3.0)?);
    same(
        &clean,
        &rows(&[&[1.0, 2.0, 4.0][..], &[1.0, 3.0, 9.0]].repeat(2))?,
        "For x = [2, 3], degree 2, two copies and no noise, your features are {a}, and they should be {b}.",
        "The result has exactly `copies` whole copies of the data, one under another. Each row holds the powers of its x, with the ones first.",
    )?;
    same(
        &(values(&noisy.x.narrow(1, 0, 1)?)?, values(&noisy.y)?),
        &([1.0; 4], [5.0, 7.0, 5.0, 7.0]),
        "For y = [5, 7], two noisy copies should have the first column and the y {b}. Yours are {a}.",
        "The ones and y never get noise. Repeat y as whole copies, in the same way as the features.",
    )?;
    let x = shaken.narrow(1, 1, 1)?;
    same(
        &values(&shaken.narrow(1, 2, 1)?)?,
        &values(&x.sqr()?)?,
        "With noise on x alone, your column for x² is {a}, but the squares of your column for x are {b}.",
        "`on_x` is the noise that x gets before the powers are taken, so all the powers in a row come from one noisy x. Only `on_features` is added after the powers.",
    )?;
    same(
        &values(&((x - clean.narrow(1, 1, 1)?)? / 0.5)?)?,
        &values(&normal(&mut rng(1), 4, 1)?)?,
        "In two copies of two rows, your x moves by {a} times `on_x`. The first four numbers from `x_rng` are {b}.",
        "Every row of every copy starts from its original x, and adds `on_x` times a new standard normal number from `x_rng`, from the top row down.",
    )?;
    same(
        &((noisy.x - shaken)?.narrow(1, 1, 2)? / 3.0)?,
        &normal(&mut rng(2), 4, 2)?,
        "In two copies of two rows, your columns for x and x² move by {a} times `on_features`. The first numbers from `feature_rng` are {b}.",
        "After the powers are taken, each feature except the ones gets `on_features` times its own random number from `feature_rng`. The numbers are drawn row by row, from left to right, and no number is drawn for the ones.",
    )
}

pub fn expected_loss(step: fn(&Tensor, &Tensor, &Tensor, f64) -> Result<f64>) -> Result<()> {
    let features = rows(&[&[1.0, 1.0, 0.0], &[1.0, 0.0, 1.0]])?;
    let loss = |level: f64, s| {
        let weights = column(&[level + 1.0, 2.0, -3.0])?;
        step(
            &features,
            &column(&[level + 2.0, level + 1.0])?,
            &weights,
            s,
        )
    };
    same(
        &loss(0.0, 0.0)?,
        &5.0,
        "For two rows with the residuals -1 and 3, and s = 0, the loss should be (1 + 9) / 2 = 5. Yours is {a}.",
        "The first part of the expected loss is the plain mean squared error of the given weights, on the features without noise.",
    )?;
    same(
        &loss(0.0, 3.0)?,
        &loss(10.0, 3.0)?,
        "For s = 3 your loss is {a}. After 10 is added to the intercept and to every y it is {b}, but it should not change.",
        "The ones get no noise, so the intercept is left out of the sum of the squared weights.",
    )?;
    same(
        &loss(0.0, 3.0)?,
        &122.0,
        "For the weights [1, 2, -3], a mean squared error of 5 and s = 3, the loss should be 5 + 9 · (4 + 9) = 122. Yours is {a}.",
        "The noise adds s² times the sum of the squared weights, without the intercept. This is a formula, which needs no random numbers. The added term does not depend on the features or on the number of rows.",
    )
}

pub fn shifted_copies(step: fn(&Tensor, &Tensor, f64) -> Result<Dataset>) -> Result<()> {
    let features = rows(&[&[1.0, 10.0, 20.0], &[1.0, 30.0, 40.0]])?;
    let unmoved = step(&features, &column(&[5.0, 7.0])?, 0.0)?;
    same(
        &unmoved.x.dims(),
        &[8_usize, 3],
        "For two rows with the ones and d = 2 other features, your features have the shape {a}, and it should be {b}.",
        "There are 2d copies and no others: one shifted up and one shifted down, for each column except the ones.",
    )?;
    same(
        &(values(&unmoved.x.narrow(1, 1, 1)?)?, values(&unmoved.y)?),
        &([10.0, 30.0].repeat(4), [5.0, 7.0].repeat(4)),
        "For s = 0, column 1 = [10, 30] and y = [5, 7], both should only be repeated four times. Your column 1 and y are {a}.",
        "Whole copies are stacked one under another, and y is repeated to match. A shift is added to the numbers that a column already has.",
    )?;
    let row = features.narrow(0, 0, 1)?;
    let shifts = step(&row, &column(&[5.0])?, 3.0)?.x.broadcast_sub(&row)?;
    let directions = [0.0, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -1.0];
    holds(
        values(&shifts.sign()?)? == directions,
        &shifts,
        "For the one row [1, 10, 20] and s = 3, your four copies differ from it by {a}.",
        "Each copy starts from the original features and shifts just one column, never the ones. The order is column 1 up, column 1 down, column 2 up, and so on.",
    )?;
    same(
        &shifts,
        &directions.map(|sign| sign * 4.2426407),
        "For s = 3 and d = 2, every shift should have the size 3√2, which is about 4.243. Your shifts are {a}.",
        "Every shift has the same size, s times the square root of d, where d counts the columns without the ones.",
    )
}

pub fn plot(step: fn(&[usize], &[f64], &[f64]) -> Result<Figure>) -> Result<()> {
    let (on_x, on_features) = ([3.0, 2.0, 2.5], [0.4, 0.2, 0.1]);
    let figure = step(&[4, 16, 50], &on_x, &on_features)?;
    for (name, distances) in [("noise on x", on_x), ("noise on the features", on_features)] {
        let line = series(&figure, Role::named(name))?;
        same(
            &line.x,
            &[4.0, 16.0, 50.0],
            "For the numbers of copies {b}, one of your lines has the x values {a}.",
            "The x of each distance is its number of copies. `.log_x()` changes the axis, so the numbers stay as they are.",
        )?;
        same(
            &line.y,
            &distances,
            &format!(
                "The distances for {name} are {{b}}, but your line with that name has the heights {{a}}."
            ),
            "Each line shows the distances of its own list, as they are given. `.log_y()` changes only the axis.",
        )?;
    }
    Ok(())
}
