use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, powers};

use crate::laws::{column, rows, same, series, values};

/// The features of a line at `x`, with these `y`.
fn line_data(x: &[f64], y: &[f64]) -> Result<Dataset> {
    let (x, y) = (powers(&column(x)?, 1)?, column(y)?);
    Ok(Dataset { x, y })
}

pub fn ridge(step: fn(&Tensor, &Tensor, f64) -> Result<Tensor>) -> Result<()> {
    let fit = |x: &[f64], y: &[f64], lambda| {
        let data = line_data(x, y)?;
        values(&step(&data.x, &data.y, lambda)?)
    };
    let (x, y) = ([0.0, 1.0, 5.0], [1.0, 3.0, 11.0]);
    same(
        &fit(&x, &y, 0.0)?,
        &[1.0, 2.0],
        "For three points on the line y = 1 + 2x and λ = 0, your weights are {a}, and they should be {b}.",
        "With λ = 0 there is no penalty, and what is left are the normal equations XᵀX w = Xᵀy. They use all the columns and y as they are given, without standardising them.",
    )?;
    let weights = fit(&x, &y, 2.0)?;
    same(
        &weights.last(),
        &fit(&x, &y.map(|y| y + 100.0), 2.0)?.last(),
        "For a line with λ = 2, your slope is {a}. After 100 is added to every y, it is {b}, but only the intercept should change.",
        "The intercept is not penalised. The penalty goes only on the diagonal of XᵀX, and it leaves out the first entry of that diagonal.",
    )?;
    same(
        &weights,
        &fit(&x.repeat(2), &y.repeat(2), 2.0)?,
        "For three points and λ = 2, your weights are {a}. With every point given twice they are {b}, but they should not change.",
        "The penalty is added to the mean squared error, but XᵀX is a sum over the rows. So the penalty in the equations is λ times the number of rows n.",
    )?;
    let features = rows(&[&[1.0, 0.0, 0.0], &[1.0, 1.0, 0.0], &[1.0, 0.0, 1.0]])?;
    same(
        &values(&step(&features, &column(&[-14.0, 11.0, 18.0])?, 2.0)?)?,
        &[4.0, 1.0, 2.0],
        "Three rows give XᵀX = [[3, 1, 1], [1, 1, 0], [1, 0, 1]] and Xᵀy = [15, 11, 18]. With λ = 2 the diagonal becomes [3, 7, 7], so the weights should be {b}. Yours are {a}.",
        "Ridge adds nλ to each entry on the diagonal of XᵀX except the first, and then solves the equations. The penalty is part of those equations, so nothing is done to the weights afterwards.",
    )
}

pub fn path(step: fn(&Dataset, &Dataset, &[f64]) -> Result<Vec<(f64, f64)>>) -> Result<()> {
    let training = line_data(&[-1.0, 1.0], &[-4.0, 4.0])?;
    let validation = line_data(&[0.0, 2.0], &[1.0, 5.0])?;
    let errors = |lambdas: &[f64]| step(&training, &validation, lambdas);
    let at_three = errors(&[3.0])?;
    let other = step(&training, &line_data(&[0.0, 2.0], &[9.0, -7.0])?, &[3.0])?;
    same(
        &at_three.first().map(|pair| pair.0),
        &other.first().map(|pair| pair.0),
        "When only the validation y change, the first number of your pair changes from {a} to {b}.",
        "The first number of each pair is the error on `training`, of a fit to `training` alone. The validation rows are used only for the second number.",
    )?;
    same(
        &errors(&[3.0, 1.0, 7.0])?,
        &[at_three.clone(), errors(&[1.0])?, errors(&[7.0])?].concat(),
        "For the λ values [3, 1, 7], your errors are {a}. For the same values one at a time, they are {b}.",
        "Each λ gets a fit of its own and one pair of errors, in the order given. No fit uses anything from the fit before it.",
    )?;
    let flat = line_data(&[-1.0, 1.0], &[0.0, 0.0])?;
    same(
        &step(&flat, &line_data(&[2.0], &[1.0])?, &[3.0])?,
        &[(0.0, 1.0)],
        "With every training y at 0, the fit predicts 0 everywhere. For one validation row with y = 1 the errors should then be {b}, and yours are {a}.",
        "The weights that were fitted to `training` also make the predictions for `validation`, which are compared with the validation y. The validation rows are never fitted.",
    )?;
    same(
        &at_three,
        &[(9.0, 5.0)],
        "For the training points (-1, -4) and (1, 4) with λ = 3, ridge gives the line y = x. Its residuals are -3 and 3 there, and 1 and 3 at the validation points (0, 1) and (2, 5). So the errors should be {b}, and yours are {a}.",
        "For each λ, fit ridge to `training` with that λ as it is given, and report the mean squared error on each data set. The penalty is used only to find the weights, and is not included in either error.",
    )
}

pub fn plot(step: fn(&[f64], &[(f64, f64)]) -> Result<Figure>) -> Result<()> {
    let lambdas = [0.1, 10.0, 50.0, 1000.0];
    let figure = step(&lambdas, &[(1.0, 6.0), (3.0, 5.0), (4.0, 9.0), (7.0, 8.0)])?;
    for (role, errors) in [
        (Role::TrainingError, [1.0, 3.0, 4.0, 7.0]),
        (Role::ValidationError, [6.0, 5.0, 9.0, 8.0]),
    ] {
        let line = series(&figure, role.clone())?;
        same(
            &line.x,
            &lambdas,
            "For the λ values {b}, a line of yours has the x values {a}.",
            "The x of each error is its λ itself. `.log_x()` changes the axis, so the numbers stay as they are.",
        )?;
        same(
            &line.y,
            &errors,
            &format!(
                "For the errors [(1, 6), (3, 5), (4, 9), (7, 8)], your line of the {role} has the heights {{a}}, and they should be {{b}}."
            ),
            "Each pair holds the training error and then the validation error, and they are drawn as they are. `.log_y()` changes only the axis.",
        )?;
    }
    same(
        &series(&figure, Role::named("best"))?.x,
        &[10.0],
        "For the λ values [0.1, 10, 50, 1000] and the validation errors [6, 5, 9, 8], your vertical line is at x = {a}, and it should be at 10.",
        "The vertical line is at the value of λ whose validation error is the lowest of all.",
    )
}
