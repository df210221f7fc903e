use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, Interval, Polynomial};

use crate::laws::{column, data, holds, rows, same, series, values};

pub fn derived_features(step: fn(&Tensor) -> Result<Tensor>) -> Result<()> {
    same(
        &step(&column(&[0.0, 9.0])?)?,
        &rows(&[&[1.0, 0.0, 0.0], &[1.0, 3.0, 0.4121185]])?,
        "For x = [0, 9], your features are {a}, and they should be {b}.",
        "Each point has one row with three numbers: 1, the square root of x, and the sine of x in radians. Each is made from that x alone, as it is given.",
    )?;
    for x in [[4.0, -1.0, 9.0], [-1e-9, 4.0, 9.0], [4.0, 9.0, -1.0]] {
        holds(
            step(&column(&x)?).is_err(),
            &x,
            "For x = {a}, your step returns features, and it should return an error.",
            "A negative number has no square root. If even one x is negative, the step returns an error. It does not replace that x or leave it out.",
        )?;
    }
    Ok(())
}

pub fn fit_and_predict(step: fn(&Dataset, &Tensor) -> Result<(Tensor, Tensor)>) -> Result<()> {
    let train = data(
        &[0.0, 1.0, 4.0, 9.0, 0.0],
        &[0.0, 5.52441295, 2.72959251, 8.23635546, 2.0],
    )?;
    let (weights, prediction) = step(&train, &column(&[16.0, 0.0, 25.0, 1.0, 4.0])?)?;
    let (other_weights, _) = step(&train, &column(&[2.0, 3.0, 5.0, 7.0, 8.0])?)?;
    same(
        &values(&weights)?,
        &values(&other_weights)?,
        "With the same training rows, your weights are {a} for one `new_x`, and {b} for another.",
        "The weights come first in the result, and they are fitted to `train` alone. `new_x` is used only to predict.",
    )?;
    same(
        &values(&weights)?,
        &[1.0, 2.0, 3.0],
        "For five points whose best fit is y = 1 + 2√x + 3 sin x, your weights are {a}, and they should be {b}.",
        "The weights come from one least-squares fit of the three derived features of the training x, all together, to the training y.",
    )?;
    same(
        &values(&prediction)?,
        &[8.13629005, 1.0, 10.60294475, 5.52441295, 2.72959251],
        "Your weights [1, 2, 3] are right. At `new_x` = [16, 0, 25, 1, 4] they give {b}, but your prediction is {a}.",
        "A new x gets the same derived features as a training x. Its prediction is the sum of those features, each times its weight.",
    )
}

pub fn inside_and_outside(
    step: fn(&Tensor, &Dataset, Interval) -> Result<(f64, f64)>,
) -> Result<()> {
    let seen = Interval {
        low: 2.0,
        high: 6.0,
    };
    let errors =
        |x: &[f64], y: &[f64], prediction: &[f64]| step(&column(prediction)?, &data(x, y)?, seen);
    let (x, y) = ([3.0, 5.0, 7.0, 8.0, 9.0], [3.0, 7.0, 3.0, 7.0, 4.0]);
    let predicted = [4.0, 4.0, 5.0, 5.0, 8.0];
    let in_order = errors(&x, &y, &predicted)?;
    let mix = |all: [f64; 5]| [3, 0, 4, 1, 2].map(|row| all[row]);
    same(
        &in_order,
        &errors(&mix(x), &mix(y), &mix(predicted))?,
        "For five rows in order of x, your errors are {a}. For the same rows in another order, they are {b}.",
        "The test rows may come in any order. A row's own x decides its group, and its prediction stays with its y.",
    )?;
    for (x, is_inside) in [
        (4.0, true),
        (7.0, false),
        (1.0, false),
        (2.0, true),
        (6.0, true),
    ] {
        let (inside, outside) = errors(&[3.0, x, 9.0], &[5.0; 3], &[5.0, 8.0, 5.0])?;
        let zero = if is_inside { "outside" } else { "inside" };
        holds(
            (inside != 0.0, outside != 0.0) == (is_inside, !is_inside),
            &(inside, outside),
            &format!(
                "With `seen` from 2 to 6, only the row at x = {x} has a wrong prediction. So the {zero} error, and only that one, should be 0. Your errors (inside, outside) are {{a}}."
            ),
            "A row is inside if its x is in `seen`, both ends included, and every other row is outside. Each of the two errors uses only the rows of its own group.",
        )?;
    }
    same(
        &in_order,
        &(5.0, 8.0),
        "Two inside rows have the residuals -1 and 3, and three outside rows have -2, 2 and -4. The errors should be (1 + 9) / 2 = 5 and (4 + 4 + 16) / 3 = 8, and yours are {a}.",
        "Each error is the mean squared error of one group: its squared residuals are added, and divided by the number of rows in that group.",
    )
}

pub fn plot(step: fn(&Dataset, &Tensor, &Tensor, &Polynomial) -> Result<Figure>) -> Result<()> {
    let (x, y, grid) = ([1.0, 2.0, 4.0], [3.0, 7.0, 5.0], [0.0, 5.0, 9.0]);
    let rival = Polynomial::fit(&column(&[0.0, 1.0])?, &column(&[1.0, 3.0])?, 1)?;
    let derived = [2.0, 6.0, 8.0];
    let figure = step(&data(&x, &y)?, &column(&grid)?, &column(&derived)?, &rival)?;
    same(
        &series(&figure, Role::Data)?,
        &(x, y),
        "For training rows with x = [1, 2, 4] and y = [3, 7, 5], your points are {a}.",
        "The points are the training rows as they are given, with x on the horizontal axis and y on the vertical axis.",
    )?;
    same(
        &series(&figure, Role::named("derived features"))?,
        &(grid, derived),
        "For `grid` = [0, 5, 9] and `derived` = [2, 6, 8], your line of the derived features is {a}.",
        "`derived` already holds the fit's values over `grid`, so its line has `grid` as its x values and `derived` as its y values.",
    )?;
    same(
        &series(&figure, Role::Fit(1))?,
        &(grid, [1.0, 11.0, 19.0]),
        "Over `grid` = [0, 5, 9], the polynomial 1 + 2x has the values [1, 11, 19], but your line for it is {a}.",
        "The polynomial's line shows what `rival` predicts at each x of `grid`, also beyond the training rows.",
    )
}
