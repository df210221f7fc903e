use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Scaler, powers};

use crate::laws::{column, holds, rows, same, series, values};

pub fn fit_scaler(step: fn(&Tensor) -> Result<Scaler>) -> Result<()> {
    let beside = |last| step(&rows(&[&[1.0, 10.0], &[2.0, 20.0], &[6.0, last]])?);
    same(
        &values(&beside(60.0)?.mean)?,
        &[3.0, 30.0],
        "For the columns [1, 2, 6] and [10, 20, 60], your means are {a}, and they should be {b}.",
        "Every column that is given, the first one too, has its own mean. That mean is the average of all the entries in the column.",
    )?;
    same(
        &values(&beside(60.0)?.scale)?[0],
        &values(&beside(90.0)?.scale)?[0],
        "Your scale for the first column changes from {a} to {b} when only the second column changes.",
        "The scale of each column is computed only from that column's entries and that column's mean.",
    )?;
    let scale = |numbers: &[f64]| values(&step(&column(numbers)?)?.scale);
    same(
        &scale(&[1.0, 1.0, 1.0, 1.0, 11.0])?,
        &[4.0],
        "The column [1, 1, 1, 1, 11] has the mean 3. Its squared distances from the mean are [4, 4, 4, 4, 64], whose mean is 16. So the scale is {b}, and yours is {a}.",
        "The scale is the population standard deviation. Subtract the mean, square each distance, average over the n rows, and then take the square root.",
    )?;
    same(
        &values(&step(&rows(&[&[-0.25, 5.0], &[0.25, 5.0]])?)?.scale)?,
        &[0.25, 1.0],
        "The columns [-0.25, 0.25] and [5, 5] have the standard deviations 0.25 and 0. Their scales should be {b}, and yours are {a}.",
        "A column whose standard deviation is 0 gets the scale 1. For every other column, the scale is the standard deviation, even if that is small.",
    )
}

pub fn standardise(step: fn(&Tensor, &Tensor) -> Result<(Tensor, Tensor)>) -> Result<()> {
    let line = |x: &[f64]| powers(&column(x)?, 1);
    let run = |test: &[f64]| -> Result<_> {
        let (train, test) = step(&line(&[2.0, 8.0])?, &line(test)?)?;
        Ok((train.to_vec2::<f64>()?, test.to_vec2::<f64>()?))
    };
    let (train, test) = run(&[8.0, 11.0, 20.0])?;
    holds(
        train
            .iter()
            .chain(&test)
            .all(|row| row.len() == 2 && row[0] == 1.0),
        &(&train, &test),
        "Every row of both results should be a 1 and then one standardised x. Your results are {a}.",
        "Both matrices keep their shapes, and their column of ones stays first and unchanged, because the intercept needs that column. Only the other columns are standardised.",
    )?;
    same(
        &train,
        &run(&[0.0, 1.0, 3.0])?.0,
        "Your first result changes from {a} to {b} when only the test rows change.",
        "The first result is the training matrix. The means and scales are measured on the training rows alone, and the test rows have no influence on them.",
    )?;
    same(
        &train[1][1],
        &test[0][1],
        "x = 8 is both a training row and a test row. You turn it into {a} in training, but into {b} in testing.",
        "The same scaler is applied to the test rows as to the training rows, with the training mean and the training scale.",
    )?;
    same(
        &(train, test),
        &(
            [[1.0, -1.0], [1.0, 1.0]],
            [[1.0, 1.0], [1.0, 2.0], [1.0, 5.0]],
        ),
        "The training x [2, 8] have the mean 5 and the scale 3. With the test x [8, 11, 20], the results should be {b}. Yours are {a}.",
        "In both matrices, each column except the ones is standardised. First subtract its training mean, and then divide by its training scale, which is the population standard deviation.",
    )?;
    let cubic = powers(&column(&[1.0, 3.0])?, 3)?;
    same(
        &step(&cubic, &cubic)?.0.to_vec2::<f64>()?,
        &[[1.0, -1.0, -1.0, -1.0], [1.0; 4]],
        "Your result is right when there is only one column after the ones. The training rows [1, 1, 1, 1] and [1, 3, 9, 27] should become {b}, and yours become {a}.",
        "Every column after the ones is standardised, each with its own mean and its own scale.",
    )
}

pub fn unscale(step: fn(&Tensor, &Scaler) -> Result<Tensor>) -> Result<()> {
    let (mean, scale) = (rows(&[&[4.0, 1.0]])?, rows(&[&[2.0, 10.0]])?);
    let raw = values(&step(&column(&[7.0, 6.0, 50.0])?, &Scaler { mean, scale })?)?;
    same(
        &raw.len(),
        &3_usize,
        "For three weights, the length of your result is {a}.",
        "The result has as many weights as were given: the intercept first, and then one for each column of the scaler.",
    )?;
    same(
        &raw[1..].to_vec(),
        &[3.0, 5.0],
        "For the weights [7, 6, 50] and the scales [2, 10], the weights after the intercept should be {b}. Yours are {a}.",
        "Each weight after the intercept is divided by the scale of its own column, and the means do not change it. The scaler has no entry for the ones, so weight 1 belongs to entry 0 of the scaler.",
    )?;
    same(
        &raw[0],
        &-10.0,
        "Your other weights, [3, 5], are right. With the means [4, 1], the intercept 7 should become 7 − 3 × 4 − 5 × 1, which is {b}. Yours is {a}.",
        "The intercept must be corrected for the means. For every column, subtract from the intercept that column's mean times its new weight. The new weight is already divided by the scale.",
    )
}

pub fn plot(step: fn(&[[f64; 2]], [f64; 2]) -> Result<Figure>) -> Result<()> {
    let figure = step(&[[1.0, 7.0], [4.0, 5.0], [3.0, 9.0]], [6.0, 8.0])?;
    same(
        &series(&figure, Role::named("path"))?,
        &[[1.0, 4.0, 3.0], [7.0, 5.0, 9.0]],
        "For the path [[1, 7], [4, 5], [3, 9]], your line should have the x and y {b}. It has {a}.",
        "Each entry of `path` is one point, with its intercept on the horizontal axis and its slope on the vertical axis. The line joins the points in the order of the descent, without sorting.",
    )?;
    same(
        &series(&figure, Role::named("minimum"))?,
        &[6.0, 8.0],
        "For `best` = [6, 8], your \"minimum\" series has {a}.",
        "The minimum is the single point `best`, with its intercept on the horizontal axis and its slope on the vertical axis. The path need not reach that point.",
    )
}
