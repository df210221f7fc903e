use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::Dataset;

use super::{Contest, PUBLIC_SEED, Round};
use crate::laws::{column, holds, rows, same, series, values};

pub fn plot(step: fn(&Dataset, &Tensor, usize) -> Result<Figure>) -> Result<()> {
    let x = rows(&[&[1.0, 10.0], &[2.0, 20.0], &[3.0, 40.0]])?;
    let (y, predicted) = (column(&[5.0, 9.0, 4.0])?, column(&[2.0, 11.0, 3.0])?);
    let points = series(
        &step(&Dataset { x, y }, &predicted, 1)?,
        Role::named("residual"),
    )?;
    same(
        &points.x,
        &[10.0, 20.0, 40.0],
        "For the rows [[1, 10], [2, 20], [3, 40]] and `input` = 1, your points have the x values {a}, and they should be {b}.",
        "Each row has one point. Its x value is that row's value in column `input` of `data.x`, counted from 0.",
    )?;
    same(
        &points.y,
        &[3.0, -2.0, 1.0],
        "For y = [5, 9, 4] and the predictions [2, 11, 3], your points have the heights {a}, and they should be {b}.",
        "The height of each point is its residual, which is y minus the prediction, with its sign, and not squared or scaled.",
    )
}

/// Any method is allowed here, so these laws break only on a change that is well above the noise.
pub fn predict(step: fn(&Dataset, &Tensor) -> Result<Tensor>) -> Result<()> {
    let Round { training, x, .. } = &Contest::new(PUBLIC_SEED)?.0[0];
    let all = step(training, x)?;
    let few = step(training, &x.narrow(0, 0, 5)?)?;
    let moved = (few - all.narrow(0, 0, 5)?)?;
    holds(
        !values(&moved)?.iter().any(|change| change.abs() > 3.0),
        &values(&moved)?,
        "When `x` has only its first five rows, your predictions for those rows change by {a}.",
        "Everything that the model learns, including its scaler, comes from `training`. The rows of `x` only go through the finished model.",
    )?;
    let raised = Dataset {
        x: training.x.clone(),
        y: (&training.y + 100.0)?,
    };
    let rise: f64 = (step(&raised, x)? - all)?.mean_all()?.to_scalar()?;
    holds(
        rise.is_nan() || (rise - 100.0).abs() < 10.0,
        &rise,
        "After 100 is added to every training y, your predictions should rise by about 100. On average they rise by {a}.",
        "The model needs an intercept that is fitted to `training`, so that it can match the average level of y. Do not standardise the column of ones, and do not penalise the intercept.",
    )
}
