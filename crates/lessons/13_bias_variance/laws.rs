use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::Dataset;

use crate::laws::{column, data, rows, same, series, values};

/// The predictions of three fits at two x.
const FITS: [&[f64]; 2] = [&[1.0, 1.0, 4.0], &[12.0, 3.0, 3.0]];

pub fn many_fits(step: fn(&[Dataset], usize, &Tensor) -> Result<Tensor>) -> Result<()> {
    let line = |y: &[f64]| data(&[0.0, 1.0, 2.0, 3.0], y);
    let (rising, falling) = (line(&[1.0, 3.0, 5.0, 7.0])?, line(&[9.0, 8.0, 7.0, 6.0])?);
    let x = column(&[4.0, 0.0, 5.0])?;
    let fits = step(&[rising, falling.clone()], 1, &x)?;
    same(
        &fits.dims(),
        &[3_usize, 2],
        "For two samples and three x, your result has the shape {a}, and it should have {b}.",
        "Each sample has a fit of its own, which is evaluated at the given `x`. The result has a row for each x, and a column for each fit.",
    )?;
    same(
        &values(&fits.narrow(1, 1, 1)?)?,
        &values(&step(&[falling], 1, &x)?)?,
        "Your column for the second sample is {a}, but when that sample is the only one, your predictions are {b}.",
        "Column j holds the predictions of a fit to sample j alone. Each fit's predictions run down its column, and the columns stand side by side.",
    )?;
    same(
        &fits.to_vec2::<f64>()?,
        &[[9.0, 5.0], [1.0, 9.0], [11.0, 4.0]],
        "Two samples lie exactly on the lines 1 + 2x and 9 − x. At x = [4, 0, 5], degree 1 should give the rows {b}. Yours are {a}.",
        "Each sample is fitted exactly, with its own x and y and the given degree. Its column is what that fit predicts at the given `x`, in their order.",
    )
}

pub fn variance(step: fn(&Tensor) -> Result<f64>) -> Result<()> {
    same(
        &step(&rows(&[&[1.0; 3], &[7.0; 3]])?)?,
        &0.0,
        "Three fits all predict 1 at the first x and 7 at the second. They agree, so their variance is 0, but yours is {a}.",
        "The variance measures how far the fits are from their average at the same x. Each x is a row, so that average is taken along the row, and differences between the rows do not count.",
    )?;
    same(
        &step(&rows(&FITS)?)?,
        &10.0,
        "The row [1, 1, 4] has the average 2 and the variance (1 + 1 + 4) / 3 = 2. The row [12, 3, 3] has the average 6 and the variance 18. Their mean is {b}, and your result is {a}.",
        "In each row, square every fit's distance from the row's average, and take the mean over the m fits. The result is the mean of these variances over the rows, with no square root.",
    )
}

type BiasAndError = fn(&Tensor, &Tensor, &Tensor) -> Result<(f64, f64)>;

pub fn bias_and_error(step: BiasAndError) -> Result<()> {
    let run = |fits: &[&[f64]], truth: &[f64], y: &[f64]| {
        step(&rows(fits)?, &column(truth)?, &column(y)?)
    };
    let (truth, y) = ([3.0, 3.0], [1.0, 4.0]);
    let (bias, error) = run(&FITS, &truth, &y)?;
    same(
        &bias,
        &run(&FITS, &truth, &[0.0, 9.0])?.0,
        "Your first number changes from {a} to {b} when only the noisy `y` changes.",
        "The first number is bias². It measures the average fit against `truth`, and does not use the noisy observations.",
    )?;
    same(
        &error,
        &run(&FITS, &[0.0, 9.0], &y)?.1,
        "Your second number changes from {a} to {b} when only `truth` changes.",
        "The second number is the test error. It is measured directly, from each fit's residuals on the noisy `y`, and does not use the true curve.",
    )?;
    same(
        &bias,
        &run(&[&[2.0; 3], &[6.0; 3]], &truth, &y)?.0,
        "The rows [1, 1, 4] and [12, 3, 3] give your bias² {a}. The rows [2, 2, 2] and [6, 6, 6] have the same average fit, but give {b}.",
        "The bias belongs to the average fit. The fits are averaged first, along each row, and only that average is compared with the true curve.",
    )?;
    same(
        &bias,
        &5.0,
        "At two x, the average fit is [2, 6] and the true curve is [3, 3]. The squared distances are 1 and 9, so bias² is {b}. Yours is {a}.",
        "At each x, the distance from the average fit to the true curve is squared. Bias² is the mean of these squares over the x.",
    )?;
    same(
        &error,
        &12.5,
        "For y = [1, 4], the three fits [1, 12], [1, 3] and [4, 3] have the mean squared errors 32, 0.5 and 5. Their mean is {b}, and your test error is {a}.",
        "Each single fit has its own mean squared error on `y`, so the fits are not averaged first. The test error is the mean of these errors, with nothing added.",
    )
}

type Plot = fn(&[usize], &[f64], &[f64], f64) -> Result<Figure>;

pub fn plot(step: Plot) -> Result<()> {
    let (bias_squared, variance) = ([8.0, 2.0], [0.5, 4.0]);
    let figure = step(&[3, 7], &bias_squared, &variance, 3.0)?;
    for (name, heights) in [("bias squared", bias_squared), ("variance", variance)] {
        same(
            &series(&figure, Role::named(name))?,
            &[[3.0, 7.0], heights],
            &format!(
                "For the degrees [3, 7] and the {name} {heights:?}, your \"{name}\" series has {{a}}."
            ),
            "Bias² and the variance each have their own line over the degrees. Both are already squares, so they are drawn as they are given.",
        )?;
    }
    same(
        &series(&figure, Role::named("sum"))?,
        &[[3.0, 7.0], [17.5, 15.0]],
        "At the degrees [3, 7], with bias² [8, 2], variance [0.5, 4] and σ = 3, the sums are 8 + 0.5 + 9 = 17.5 and 2 + 4 + 9 = 15. Your \"sum\" series has {a}.",
        "At each degree, the sum is that degree's bias², plus its variance, plus σ². Of the three, only σ still has to be squared.",
    )
}
