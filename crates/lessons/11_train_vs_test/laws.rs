use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, Polynomial};

use crate::laws::{column, data, differ, holds, same, series, values};

type Split = fn(&Dataset, &[usize], usize) -> Result<(Dataset, Dataset)>;

pub fn split(step: Split) -> Result<()> {
    let numbers = [0.0, 1.0, 2.0, 3.0, 4.0];
    let (train, test) = step(&data(&numbers, &numbers)?, &[3, 0, 4, 1, 2], 2)?;
    let x = (values(&train.x)?, values(&test.x)?);
    same(
        &[x.0.len(), x.1.len()],
        &[3_usize, 2],
        "For five rows and `n_test` = 2, your two sets have {a} rows, and they should have {b}.",
        "The training set is returned first, and the test set second. The test set has `n_test` rows, and the training set has all the others and no test row.",
    )?;
    same(
        &x,
        &(values(&train.y)?, values(&test.y)?),
        "In this data every y equals its x. In your two sets, the x are {a} and the y are {b}.",
        "The same row numbers are used for x and for y, so that each x keeps its own y.",
    )?;
    holds(
        !(x.1.iter().all(|&row| row < 2.0) || x.1.iter().all(|&row| row > 2.0)),
        &x.1,
        "The order [3, 0, 4, 1, 2] begins with the rows 3 and 0. Your two test rows are {a}, which lie at one end of the data.",
        "A row's position in `order` decides which set it is in. If the row number decided, the test set would be one end of the data.",
    )?;
    same(
        &x,
        &([4.0, 1.0, 2.0], [3.0, 0.0]),
        "For the order [3, 0, 4, 1, 2] and `n_test` = 2, the training rows and the test rows should be {b}. Yours are {a}.",
        "`order` is shuffled already, and its entries are row numbers. The first `n_test` entries name the test rows, and the rest name the training rows. Both sets keep that order.",
    )
}

pub fn both_errors(step: fn(&Dataset, &Dataset, usize) -> Result<(f64, f64)>) -> Result<()> {
    let train = data(&[1.0, 2.0, 3.0], &[1.0, 5.0, 3.0])?;
    let run = |test_y: &[f64], degree| step(&train, &data(&[4.0, 5.0], test_y)?, degree);
    let (errors, other) = (run(&[8.0, 5.0], 1)?, run(&[0.0, 9.0], 1)?);
    same(
        &errors.0,
        &other.0,
        "Your first error changes from {a} to {b} when only the test y change.",
        "The first error is the training error. Both the fit and that error come from the training rows alone.",
    )?;
    differ(
        &errors.1,
        &other.1,
        "For a line and two test points, your second error is {a}. It stays the same when the test y change.",
        "The second error is the test error. There is only one fit, to the training rows, and its predictions at the test x are compared with the test y.",
    )?;
    same(
        &errors,
        &(2.0, 5.0),
        "For x = [1, 2, 3] and y = [1, 5, 3], the best line is 1 + x, whose residuals are -1, 2 and -1. At the test points (4, 8) and (5, 5), its residuals are 3 and -1. So the errors are {b}, and yours are {a}.",
        "The given degree is fitted exactly to the training rows. Each error is the mean of that fit's squared residuals over the rows of one set.",
    )
}

pub fn plot_fit(
    step: fn(&Dataset, &Dataset, &Polynomial, &Tensor) -> Result<Figure>,
) -> Result<()> {
    let (train, test) = (data(&[1.0, 4.0], &[7.0, 3.0])?, data(&[3.0], &[8.0])?);
    let fit = Polynomial::fit(&column(&[0.0, 1.0])?, &column(&[1.0, 3.0])?, 1)?;
    let figure = step(&train, &test, &fit, &column(&[0.0, 2.0, 5.0])?)?;
    same(
        &series(&figure, Role::Data)?,
        &train,
        "For the training rows (1, 7) and (4, 3), your `Role::Data` series has {a}.",
        "`Role::Data` shows the training rows and no others, each at its own x and its observed y.",
    )?;
    same(
        &series(&figure, Role::TestData)?,
        &test,
        "For the one test row (3, 8), your `Role::TestData` series has {a}.",
        "`Role::TestData` shows the test rows as they were observed, and not what the fit predicts for them.",
    )?;
    same(
        &series(&figure, Role::Fit(1))?,
        &[[0.0, 2.0, 5.0], [1.0, 5.0, 11.0]],
        "On the grid [0, 2, 5], the given fit 1 + 2x has the heights [1, 5, 11]. Your `Role::Fit(1)` series has {a}.",
        "The line shows what the given `fit` predicts at each x of `grid`.",
    )
}

pub fn plot_errors(step: fn(&[(f64, f64)]) -> Result<Figure>) -> Result<()> {
    let figure = step(&[(5.0, 6.0), (2.0, 3.0), (0.5, 90.0)])?;
    for (role, heights) in [
        (Role::TrainingError, [5.0, 2.0, 0.5]),
        (Role::TestError, [6.0, 3.0, 90.0]),
    ] {
        let name = role.code();
        same(
            &series(&figure, role)?.y,
            &heights,
            &format!(
                "For the errors [(5, 6), (2, 3), (0.5, 90)], your `{name}` series has the heights {{a}}, and it should have {{b}}."
            ),
            "One series has the first number of every pair, and the other has the second. `.log_y()` changes the axis, so the numbers stay as they are.",
        )?;
    }
    Ok(())
}
