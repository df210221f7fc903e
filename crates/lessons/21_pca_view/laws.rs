use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};

use crate::laws::{column, rows, same, series, values};

pub fn covariance(step: fn(&Tensor) -> Result<Tensor>) -> Result<()> {
    let x = rows(&[&[0.0, 0.0], &[0.0, 3.0], &[3.0, 6.0]])?;
    let plain = step(&x)?;
    same(
        &plain.dims(),
        &[2_usize, 2],
        "For three rows of two inputs, your result has the shape {a}, and it should be {b}.",
        "The covariance matrix has one entry for each pair of inputs, which are the columns of `x`. The products are averaged over the rows.",
    )?;
    same(
        &plain,
        &step(&x.broadcast_add(&rows(&[&[100.0, 0.0]])?)?)?,
        "For three rows, your covariance is {a}. After 100 is added to the first input it is {b}, but it should not change.",
        "Each column is centred first: its own mean over the rows is subtracted from it. Both factors of every product are centred values.",
    )?;
    same(
        &(&plain * 100.0)?,
        &step(&(&x * 10.0)?)?,
        "Multiplying every input by 10 should multiply the covariance by 100. That would make yours {a}, but it becomes {b}.",
        "A covariance is the mean product of two centred inputs, in their own units. The inputs are not standardised, and no root is taken.",
    )?;
    same(
        &plain,
        &rows(&[&[2.0, 3.0], &[3.0, 6.0]])?,
        "Two inputs have the centred columns [-1, -1, 2] and [-3, 0, 3]. The sums of their products are [[6, 9], [9, 18]], and n is 3. So the covariance should be {b}, and yours is {a}.",
        "For every pair of inputs, multiply their centred values row by row, add the products, and divide once by the number of rows n.",
    )
}

pub fn components(step: fn(&Tensor) -> Result<(Tensor, [f64; 2])>) -> Result<()> {
    let covariance = rows(&[&[61.0, 48.0, 0.0], &[48.0, 89.0, 0.0], &[0.0, 0.0, 50.0]])?;
    let (directions, shares) = step(&covariance)?;
    same(
        &shares,
        &[0.625, 0.25],
        "A covariance matrix has the eigenvalues 125, 50 and 25, which add up to 200. So the shares should be {b}, and yours are {a}.",
        "The components belong to the two largest eigenvalues of the given matrix, which `symmetric_eigen` lists first. Each eigenvalue is a variance already, and its share is that eigenvalue divided by the sum of all k of them.",
    )?;
    // Either sign is right, so each column is turned to make its sum positive.
    let turned = directions.broadcast_mul(&directions.sum_keepdim(0)?.sign()?)?;
    same(
        &turned,
        &rows(&[&[0.6, 0.0], &[0.8, 0.0], &[0.0, 1.0]])?,
        "The two largest eigenvalues of a matrix have the eigenvectors (0.6, 0.8, 0) and (0, 0, 1), which should be the two columns of the result. Apart from their signs, your directions are {a}.",
        "`symmetric_eigen` gives the eigenvectors as columns, and not as rows, starting with the one for the largest eigenvalue. The directions are the first two of these columns, unchanged, so each has length 1.",
    )
}

pub fn project(step: fn(&Tensor, &Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    let train = rows(&[&[1.0, 0.0, 4.0], &[3.0, 8.0, 6.0]])?;
    let directions = rows(&[&[0.6, 0.0], &[0.0, 1.0], &[0.8, 0.0]])?;
    let scores = |x: &[&[f64]]| values(&step(&rows(x)?, &train, &directions)?);
    let (row, mean) = ([7.0, 6.0, 15.0], [2.0, 4.0, 5.0]);
    same(
        &step(&rows(&[&row[..]; 3])?, &train, &directions)?.dims(),
        &[3_usize, 2],
        "For three rows of `x` and two training rows, your scores have the shape {a}, and it should be {b}.",
        "Each row of `x` gets one score for each direction. The training rows are used only for their mean.",
    )?;
    let beside_mean = scores(&[&row, &mean])?;
    same(
        &beside_mean.get(..2),
        &scores(&[&row, &[9.0, -3.0, 1.0]])?.get(..2),
        "When only the second row of `x` changes, your scores for the first row change from {a} to {b}.",
        "Every row is measured from the mean of the training rows. The other rows of `x` do not affect that mean.",
    )?;
    same(
        &scores(&[&mean])?,
        &[0.0, 0.0],
        "The training columns have the means [2, 4, 5]. A row with exactly those numbers should have the scores {b}, and yours are {a}.",
        "Each row of `x` is centred before it is projected: from each input, subtract the mean of the same column of `train`.",
    )?;
    same(
        &beside_mean,
        &[11.0, 2.0, 0.0, 0.0],
        "Two rows minus the training mean are [5, 2, 10] and [0, 0, 0]. Along the directions (0.6, 0, 0.8) and (0, 1, 0), their scores should be {b}, row by row. Yours are {a}.",
        "To get a score, subtract the training mean from the row, multiply each number by the matching number of one direction, and add up the products. Neither the inputs nor the scores are scaled.",
    )
}

pub fn plot(step: fn(&Tensor, &Tensor) -> Result<Figure>) -> Result<()> {
    let scores = rows(&[&[-4.0, 1.0], &[2.0, -5.0], &[6.0, 3.0]])?;
    let y = [30.0, 20.0, 50.0];
    let points = series(&step(&scores, &column(&y)?)?, Role::Data)?;
    same(
        &points.x,
        &[-4.0, 2.0, 6.0],
        "For the scores [[-4, 1], [2, -5], [6, 3]], your points have the x values {a}, and they should be {b}.",
        "Each row has one point. Its x value is the row's score on the first component, which is column 0 of `scores`.",
    )?;
    same(
        &points.y,
        &y,
        "For y = {b}, your points have the heights {a}.",
        "The height of each point is its y, as it is given. The second score is not drawn.",
    )
}
