use anyhow::Result;
use candle_core::Tensor;
use polyreg::{Dataset, powers};

use crate::laws::{column, data, holds, rows, same, values};

pub fn split(step: fn(&Dataset, &[usize], usize) -> Result<(Dataset, Dataset)>) -> Result<()> {
    let numbers = [0.0, 1.0, 2.0, 3.0, 4.0];
    let (training, test) = step(&data(&numbers, &numbers)?, &[3, 0, 4, 1, 2], 2)?;
    let (training, mut test) = (values(&training.x)?, values(&test.x)?);
    let mut both = [&training[..], &test].concat();
    both.sort_by(f64::total_cmp);
    holds(
        both == numbers,
        &(&training, &test),
        "For five rows, the order [3, 0, 4, 1, 2] and two rows held out, your training rows and test rows are {a}.",
        "Every row belongs to exactly one part. No test row is among the training rows, and no row is lost.",
    )?;
    test.sort_by(f64::total_cmp);
    same(
        &test,
        &[0.0, 3.0],
        "For the order [3, 0, 4, 1, 2] and two rows held out, the second part should have the rows {b}. Yours has {a}.",
        "The first `held_out` entries of `order` are the indices of the test rows, and the test part comes second in the result.",
    )
}

pub fn features(step: fn(&Tensor, &Tensor, usize) -> Result<(Tensor, Tensor)>) -> Result<()> {
    let run = |test: &[f64]| step(&column(&[0.0, 2.0])?, &column(test)?, 2);
    let (training, test) = run(&[4.0, 2.0, 6.0])?;
    same(
        &training,
        &run(&[9.0, -5.0, 1.0])?.0,
        "When only the test inputs change, your training features change from {a} to {b}.",
        "Means and standard deviations are learnt from data, just as weights are. The test rows must not affect any of them.",
    )?;
    same(
        &values(&training.get(1)?)?,
        &values(&test.get(1)?)?,
        "The input 2 has the features {a} as your second training row, but {b} as your second test row.",
        "The weights are valid only for features that are scaled as they were in the fit. So the test rows go through the same terms and the same scaler as the training rows.",
    )?;
    same(
        &test,
        &rows(&[&[1.0, 3.0, 7.0], &[1.0, 1.0, 1.0], &[1.0, 5.0, 17.0]])?,
        "For the training inputs [0, 2], the term x has mean 1 and standard deviation 1, and x² has mean 2 and standard deviation 2. So the test inputs [4, 2, 6] should have the features {b}, and yours are {a}.",
        "The terms are made first, and each is then standardised with its mean and standard deviation over all the training rows. The ones go in front, and are not scaled.",
    )
}

pub fn score(step: fn(&Dataset, &[Vec<usize>], f64) -> Result<f64>) -> Result<()> {
    let levels = data(&[1.0; 6], &[0.0, 6.0, 18.0, 0.0, 6.0, 18.0])?;
    let mut folds = [vec![0, 3], vec![1, 4], vec![2, 5]];
    let plain = step(&levels, &folds, 0.5)?;
    folds.rotate_left(1);
    same(
        &plain,
        &step(&levels, &folds, 0.5)?,
        "For the folds [[0, 3], [1, 4], [2, 5]] your score is {a}. For the same folds in another order it is {b}, but it should not change.",
        "Every fold has one round, and all the rounds have the same weight. A round leaves out all the rows of its own fold, and fits all the rows of the other folds.",
    )?;
    same(
        &plain,
        &126.0,
        "Three folds have the y [0, 0], [6, 6] and [18, 18], and the model is only an intercept. The other folds predict 12, 9 and 3 for them, so the errors are 144, 9 and 225, and the score should be 126. Yours is {a}.",
        "Each round fits only the rows of the other folds, and takes the mean squared error on the fold that it left out. The score is the unweighted mean of those errors.",
    )?;
    let x = powers(&column(&[-2.0, 2.0, -2.0, 2.0])?, 1)?;
    let y = column(&[-8.0, 8.0, -8.0, 8.0])?;
    same(
        &step(&Dataset { x, y }, &[vec![0, 1], vec![2, 3]], 12.0)?,
        &36.0,
        "Two folds both hold the points (-2, -8) and (2, 8). Ridge with λ = 12 gives the line y = x, which is 6 away from each point. So the score should be 36, and yours is {a}.",
        "Each round fits ridge with the given λ, on the features as they are. The penalty is used only for fitting, and is not part of the score.",
    )
}
