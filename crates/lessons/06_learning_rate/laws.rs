use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};

use crate::laws::{column, holds, rows, same, series, values};

pub fn sweep(step: fn(&Tensor, &Tensor, &[f64], usize) -> Result<Vec<f64>>) -> Result<()> {
    let (features, y) = (column(&[1.0, 1.0])?, column(&[2.0, 2.0])?);
    let run = |rates: &[f64]| step(&features, &y, rates, 3);
    let losses = run(&[0.25, 0.1])?;
    same(
        &losses.len(),
        &2_usize,
        "For two rates and three epochs, the length of your result is {a}.",
        "The result has one number for each rate: the last loss that its descent recorded.",
    )?;
    same(
        &losses,
        &[run(&[0.25])?, run(&[0.1])?].concat(),
        "The rates [0.25, 0.1] together give your result {a}, but one at a time they give {b}.",
        "Each rate gets a descent of its own, from zero weights. The results come in the order of `rates`.",
    )?;
    same(
        &run(&[0.25, 1.5])?,
        &[0.25, 64.0],
        "With a column of ones and every y at 2, three epochs record the losses [4, 1, 0.25] at rate 0.25, and [4, 16, 64] at rate 1.5. So the result should be {b}, and yours is {a}.",
        "Each descent runs for the given epochs at its own rate. Only its last recorded loss, from before the last update, is returned. That loss is returned unchanged, whether the loss fell or rose.",
    )?;
    let wild = run(&[1e200, 0.25])?;
    holds(
        wild.len() == 2 && !wild[0].is_finite(),
        &wild,
        "Of the rates [1e200, 0.25], the first overflows, so the result should be [inf, 0.25]. Yours is {a}.",
        "A descent that overflows still has an entry in the result, with its infinity or NaN unchanged.",
    )
}

pub fn hessian(step: fn(&Tensor) -> Result<Tensor>) -> Result<()> {
    let line: [&[f64]; 4] = [&[1.0, 0.0], &[1.0, 1.0], &[1.0, 2.0], &[1.0, 3.0]];
    let hessian = step(&rows(&line)?)?;
    same(
        &hessian.dims(),
        &[2_usize, 2],
        "For features with four rows and two columns, your result has the shape {a}, and it should have {b}.",
        "The Hessian has a row and a column for each weight. It is made by a matrix product, which multiplies each column of features with each column.",
    )?;
    same(
        &values(&hessian)?,
        &values(&step(&rows(&line.repeat(2))?)?)?,
        "The entries of your Hessian change from {a} to {b} when every row is given twice.",
        "The Hessian is a mean over the rows: the sums of products are multiplied by 2/n, where n is the number of rows.",
    )?;
    same(
        &hessian.to_vec2::<f64>()?,
        &[[2.0, 3.0], [3.0, 7.0]],
        "For the columns [1, 1, 1, 1] and [0, 1, 2, 3], the sums of products are [[4, 6], [6, 14]]. Times 2/4 that is {b}, and your Hessian is {a}.",
        "Entry (j, k) of the Hessian is column j times column k, added up over the n rows and multiplied by 2/n. The columns are used as they are given.",
    )
}

pub fn largest_stable_rate(step: fn(&Tensor) -> Result<f64>) -> Result<()> {
    let limit = |a, b, c| step(&rows(&[&[a, b], &[b, c]])?);
    same(
        &limit(8.0, 0.0, 2.0)?,
        &limit(8.0, 0.0, 5.0)?,
        "A Hessian with the eigenvalues 8 and 2 gives your limit {a}, but one with 8 and 5 gives {b}.",
        "Every direction uses the same rate, so the largest eigenvalue alone sets the limit. `symmetric_eigen` lists that eigenvalue first.",
    )?;
    same(
        &limit(5.0, 3.0, 5.0)?,
        &limit(8.0, 0.0, 2.0)?,
        "The Hessians [[5, 3], [3, 5]] and [[8, 0], [0, 2]] both have the eigenvalues 8 and 2. But your limits for them are {a} and {b}.",
        "The curvatures are the eigenvalues of the Hessian, and not its entries or its eigenvectors. The largest eigenvalue can be larger than every entry.",
    )?;
    same(
        &limit(8.0, 0.0, 2.0)?,
        &0.25,
        "With the largest eigenvalue at 8, each epoch multiplies the distance by 1 − 8 × rate, which reaches −1 at the rate {b}. Your limit is {a}.",
        "Descent diverges when the rate times the largest eigenvalue of the given Hessian is more than 2. The result is the rate at which this product is exactly 2, with no safety margin.",
    )
}

pub fn plot(step: fn(&[f64], &[f64], f64) -> Result<Figure>) -> Result<()> {
    let (rates, losses) = ([0.01, 0.1, 1.0], [50.0, 2.0, 9000.0]);
    let figure = step(&rates, &losses, 0.3)?;
    same(
        &series(&figure, Role::TrainingError)?,
        &[rates, losses],
        "For the rates [0.01, 0.1, 1] and the losses [50, 2, 9000], your line has {a}.",
        "The line has every rate on the horizontal axis, and its loss on the vertical axis. `.log_x()` and `.log_y()` change the axes, so you pass the numbers unchanged.",
    )?;
    let marker = series(&figure, Role::named("limit"))?;
    holds(
        marker.x.contains(&0.3),
        &marker,
        "For a limit of 0.3, your \"limit\" series has {a}.",
        "The limit is a rate, so it is marked by a vertical line at that x. You pass the limit unchanged, also on a logarithmic axis.",
    )
}
