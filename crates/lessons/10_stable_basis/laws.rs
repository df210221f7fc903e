use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, Interval};

use crate::laws::{column, data, holds, rows, same, series, values};

pub fn to_unit(step: fn(&Tensor, Interval) -> Result<Tensor>) -> Result<()> {
    let map = |x: &[f64]| {
        values(&step(
            &column(x)?,
            Interval {
                low: 2.0,
                high: 10.0,
            },
        )?)
    };
    same(
        &map(&[4.0, 2.0, 10.0])?[0],
        &map(&[4.0, 3.0, 9.0])?[0],
        "With the same interval, you map x = 4 to {a} among the points [4, 2, 10], but to {b} among [4, 3, 9].",
        "The shift and the stretch come from the given `interval` alone. They do not depend on the range of `x`.",
    )?;
    same(
        &map(&[2.0, 6.0, 10.0])?,
        &[-1.0, 0.0, 1.0],
        "The interval from 2 to 10 has its middle at 6, and half of its width is 4. So x = [2, 6, 10] should become {b}, and yours become {a}.",
        "First subtract the middle of the interval, and then divide by half of its width. That maps `low` to −1 and `high` to 1.",
    )?;
    same(
        &map(&[-2.0, 4.0, 18.0])?,
        &[-2.0, -0.5, 3.0],
        "For the interval from 2 to 10, x = [-2, 4, 18] should become {b}, and yours become {a}.",
        "Every point follows the same formula, so a point outside the interval is mapped to a value outside [−1, 1].",
    )
}

pub fn chebyshev_features(step: fn(&Tensor, usize) -> Result<Tensor>) -> Result<()> {
    let t = column(&[0.25, -0.5, 0.75])?;
    for degree in [3, 1, 0] {
        same(
            &step(&t, degree)?.dims(),
            &[3, degree + 1],
            &format!(
                "For three points and degree {degree}, your result has the shape {{a}}, and it should have {{b}}."
            ),
            "There is a row for each point, and a column for each polynomial from T₀ up to and including the one of the given degree.",
        )?;
    }
    same(
        &step(&t, 1)?.to_vec2::<f64>()?,
        &[[1.0, 0.25], [1.0, -0.5], [1.0, 0.75]],
        "For t = [0.25, -0.5, 0.75] and degree 1, your rows are {a}, and they should be {b}.",
        "Each point has its own row, which begins with T₀ = 1 and T₁ = t. The given `t` is used as it is, because it has been mapped already.",
    )?;
    same(
        &values(&step(&t, 4)?.get(0)?)?,
        &[1.0, 0.25, -0.875, -0.6875, 0.53125],
        "For t = 0.25, T₂ is 2 × 0.25 × 0.25 − 1, and T₃ is 2 × 0.25 × T₂ − 0.25. Up to degree 4 the row should be {b}, and yours is {a}.",
        "Each new column is 2t times the column before it, minus the column before that one. Always use the two most recent columns.",
    )?;
    let outside = values(&step(&column(&[3.0])?, 2)?)?;
    holds(
        outside.last().is_some_and(|it| (it - 17.0).abs() < 1e-6),
        &outside,
        "Your row for t = 0.25 is right. For t = 3 and degree 2 it is {a}, and it should be [1, 3, 17].",
        "The same rule, which makes each column from the two before it, also holds for t outside [−1, 1].",
    )
}

pub fn fit_and_predict(step: fn(&Dataset, usize, &Tensor) -> Result<Tensor>) -> Result<()> {
    let (x, y) = ([1.0, 2.0, 3.0, 5.0], [1.0, 4.0, 9.0, 25.0]);
    let run = |x: &[f64], new_x: &[f64]| values(&step(&data(x, &y)?, 2, &column(new_x)?)?);
    let predictions = run(&x, &[4.0, 7.0])?;
    same(
        &predictions.len(),
        &2_usize,
        "For four training points, degree 2 and two new x, the length of your result is {a}.",
        "The result has one prediction for each new x: the features of `new_x` times the weights that were fitted to `train`.",
    )?;
    same(
        &predictions[0],
        &run(&x, &[4.0, 0.0])?[0],
        "Your prediction at x = 4 is {a} if the other new x is 7, but {b} if it is 0.",
        "The model is the weights and the interval of the training x. New points are mapped with that same interval, and never with their own range.",
    )?;
    same(
        &predictions,
        &run(&x.map(|x| x + 10.0), &[14.0, 17.0])?,
        "Your predictions change from {a} to {b} when 10 is added to every x, in training and in `new_x` alike.",
        "The training x and the new x must be treated alike. Both are mapped with the training interval, and only then turned into Chebyshev features.",
    )?;
    same(
        &predictions,
        &[16.0, 49.0],
        "Four training points lie exactly on y = x². So degree 2 should predict {b} at x = [4, 7], and you predict {a}.",
        "The weights are the least-squares fit of the training y, as it is, on the Chebyshev features of the mapped x. They belong to that basis, so predictions use the same map and the same features.",
    )
}

pub fn plot(step: fn(&Tensor, &Tensor) -> Result<Figure>) -> Result<()> {
    let features = rows(&[&[1.0, 7.0], &[3.0, 8.0], &[4.0, 6.0]])?;
    let figure = step(&column(&[2.0, 5.0, 9.0])?, &features)?;
    let line = series(&figure, Role::numbered("column", 1))?;
    same(
        &line.y,
        &[7.0, 8.0, 6.0],
        "For the feature rows [1, 7], [3, 8] and [4, 6], column 1 is {b}. Your line for column 1 has the heights {a}.",
        "Line k shows column k of the given features, counted from 0. That is one number from each row.",
    )?;
    same(
        &line.x,
        &[2.0, 5.0, 9.0],
        "For `x` = {b}, your line has the x values {a}.",
        "Every column is drawn over the given `x`, as it is.",
    )
}
