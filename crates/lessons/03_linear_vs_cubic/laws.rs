use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::Dataset;

use crate::laws::{column, data, differ, holds, same, series, values};

const X: [f64; 5] = [-2.0, -1.0, 0.0, 1.0, 3.0];
const Y: [f64; 5] = [4.0, 1.0, 2.0, 7.0, 5.0];

pub fn fit(step: fn(&Dataset, usize, f64, usize) -> Result<Tensor>) -> Result<()> {
    let five = data(&X, &Y)?;
    let run = |rate, epochs| values(&step(&five, 2, rate, epochs)?);
    let weights = run(0.01, 7)?;
    same(
        &weights.len(),
        &3_usize,
        "For five points, degree 2 and seven epochs, the length of your result is {a}, and it should be 3.",
        "The result is the weights, one for each power of x from 0 up to the degree.",
    )?;
    differ(
        &weights,
        &run(0.01, 1)?,
        "Your weights are {a} after one epoch, and the same after seven.",
        "The weights come from one gradient descent that runs for `epochs` epochs. The descent may not have converged by then, so they need not be the best weights.",
    )?;
    same(
        &values(&step(&data(&[0.0, 2.0], &[1.0, 3.0])?, 1, 0.1, 2)?)?,
        &[0.6, 0.88],
        "For x = [0, 2], y = [1, 3], degree 1 and rate 0.1, descent goes from [0, 0] to [0.4, 0.6] and then to {b}. After these two epochs your weights are {a}.",
        "The features are the powers of x, and neither they nor y are scaled. Descent starts from zero weights, and uses the rate and the epochs that are given.",
    )
}

pub fn predict(step: fn(&Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    let curve = |weights: &[f64], x: &[f64]| values(&step(&column(weights)?, &column(x)?)?);
    same(
        &curve(&[1.0, 2.0, 4.0, 8.0, 16.0], &[1.0])?,
        &[31.0],
        "At x = 1 every power is 1, so the weights [1, 2, 4, 8, 16] should predict their sum, {b}. Your result is {a}.",
        "A prediction is one number for each x: the sum of every weight times its power of x. The number of weights tells you the degree.",
    )?;
    same(
        &curve(&[1.0, 2.0, 3.0, 4.0], &[10.0, -1.0])?,
        &[4321.0, -2.0],
        "The weights [1, 2, 3, 4] predict 1 + 20 + 300 + 4000 at x = 10, and 1 − 2 + 3 − 4 at x = −1. That is {b}, and your result is {a}.",
        "In each row, weight k multiplies that row's x to the power k, so the first weight is the constant term. These are the same features that the weights were fitted to.",
    )
}

pub fn compare(step: fn(&Dataset, &Dataset, f64, usize) -> Result<(f64, f64)>) -> Result<()> {
    let (five, zeros) = (data(&X, &Y)?, data(&X, &[0.0; 5])?);
    let run = |train: &Dataset, test: &Dataset, epochs| step(train, test, 0.001, epochs);
    let errors = run(&five, &five, 3)?;
    differ(
        &errors,
        &run(&five, &zeros, 3)?,
        "Your errors are {a}, and they stay the same when every test y changes.",
        "The errors of both models are measured on the test set: their predictions at the test x are compared with the test y.",
    )?;
    let untrained = run(&zeros, &five, 3)?;
    same(
        &untrained,
        &run(&zeros, &data(&[3.0, 2.0, 1.0, 0.0, -1.0], &Y)?, 3)?,
        "With every training y at 0, both fits are 0 everywhere, so the test x cannot matter. But your errors change from {a} to {b} when only the test x change.",
        "Both models are fitted to the training set alone. The test rows are only for measuring the errors, and must not influence a fit.",
    )?;
    same(
        &untrained,
        &(19.0, 19.0),
        "With every training y at 0, both fits predict 0. For the test y [4, 1, 2, 7, 5], both errors should then be the mean of their squares, 19. Yours are {a}.",
        "Each error is the mean squared difference between one model's predictions at the test x and the test y. There is no other operation.",
    )?;
    differ(
        &errors,
        &run(&five, &five, 1)?,
        "Your errors are {a} after one epoch, and the same after three.",
        "Both models are trained by gradient descent, with the rate and the epochs that are given.",
    )?;
    same(
        &step(&data(&[1.0], &[8.0])?, &data(&[2.0], &[7.0])?, 0.125, 2)?,
        &(4.0, 529.0),
        "Two epochs at rate 0.125 on the point (1, 8) give a line the weights [3, 3], and a cubic [2, 2, 2, 2]. At the test point (2, 7), they predict 9 and 30. So the errors should be {b}, and yours are {a}.",
        "The line has degree 1 and the cubic degree 3. Each is fitted separately, from zero weights and with the same rate and epochs, and then predicts at the test x. The line's error comes first.",
    )
}

pub fn plot(step: fn(&[f64], &[f64], &[f64], &[f64], &[f64]) -> Result<Figure>) -> Result<()> {
    let (x, y) = ([2.0, -1.0, -3.0, 1.0], [5.0, 8.0, 6.0, 7.0]);
    let (truth, line, cubic) = (
        [4.0, 9.0, 3.0, 6.0],
        [0.0, 3.0, 5.0, 1.0],
        [2.0, 7.0, 4.0, 8.0],
    );
    let figure = step(&x, &y, &truth, &line, &cubic)?;
    for (role, heights) in [
        (Role::Truth, truth),
        (Role::Fit(1), line),
        (Role::Fit(3), cubic),
    ] {
        let (name, drawn) = (role.code(), series(&figure, role)?);
        same(
            &drawn.x,
            &[-3.0, -1.0, 1.0, 2.0],
            &format!(
                "For `x` = [2, -1, -3, 1], your `{name}` line goes through the x {{a}}, and it should go through {{b}}."
            ),
            "A line joins its points in the order in which they are given, so each line needs all the rows in rising order of x.",
        )?;
        same(
            &drawn.y,
            &[heights[2], heights[1], heights[3], heights[0]],
            &format!(
                "From left to right, your `{name}` line has the heights {{a}}, but the heights that were given for those x are {{b}}."
            ),
            "Each line has its own slice of heights. When the rows are sorted by x, every height moves together with its x.",
        )?;
    }
    let points = series(&figure, Role::Data)?;
    let is_drawn = |i: usize| {
        points
            .x
            .iter()
            .zip(&points.y)
            .any(|it| it == (&x[i], &y[i]))
    };
    holds(
        (0..4).all(is_drawn),
        &points,
        "For `x` = [2, -1, -3, 1] and `y` = [5, 8, 6, 7], your `Role::Data` series has {a}.",
        "Each point is one row of the data, so every y stays with its own x. The points do not have to be sorted.",
    )
}
