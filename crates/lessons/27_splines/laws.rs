use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::Dataset;

use crate::laws::{column, data, differ, holds, same, series, values};

type Basis = fn(&Tensor, &[f64]) -> Result<Tensor>;

/// The features of one x.
fn row(step: Basis, x: f64, knots: &[f64]) -> Result<Vec<f64>> {
    Ok(step(&column(&[x])?, knots)?.flatten_all()?.to_vec1()?)
}

pub fn cubic_basis(step: Basis) -> Result<()> {
    let features = step(&column(&[2.0, 5.0, 7.0])?, &[1.0, 4.0])?;
    holds(
        features.dims() == [3, 6],
        &features,
        "For three rows and two knots, the result should have the shape (3, 6). Yours is {a}.",
        "There is one row for each x. The columns are the four powers of a cubic, and then one more for each knot.",
    )?;
    same(
        &row(step, 2.0, &[5.0])?[..4].to_vec(),
        &[1.0, 2.0, 4.0, 8.0],
        "For x = 2, the first four columns should be {b}. Yours are {a}.",
        "The first four columns are the plain powers of x, from the ones up to the cube. They do not depend on the knots.",
    )?;
    same(
        &row(step, 2.0, &[5.0])?[4],
        &0.0,
        "For x = 2 and a knot at 5, the knot's column should be 0. Yours is {a}.",
        "A truncated power is zero to the left of its knot, so that it changes the curve only to the right.",
    )?;
    same(
        &row(step, 7.0, &[5.0])?[4],
        &row(step, -1.0, &[-3.0])?[4],
        "The knot's column is {a} for x = 7 and a knot at 5, but {b} for x = -1 and a knot at -3.",
        "A truncated power depends only on how far x is past the knot. Subtract the knot first, and raise to the power last.",
    )?;
    same(
        &row(step, 5.0, &[1.0, 3.0, 6.0])?[4..].to_vec(),
        &[64.0, 8.0, 0.0],
        "For x = 5 and knots at 1, 3 and 6, the knots' columns should be {b}. Yours are {a}.",
        "Each knot has its own column, in the order of the knots. It holds the cube of the distance by which x is past that knot, or else 0.",
    )
}

pub fn natural_basis(step: Basis) -> Result<()> {
    let knots = [1.0, 2.0, 4.0, 7.0];
    let features = step(&column(&[2.0, 5.0, 8.0])?, &knots)?;
    holds(
        features.dims() == [3, 4],
        &features,
        "For three rows and four knots, the result should have the shape (3, 4). Yours is {a}.",
        "A natural spline has as many columns as knots: the ones, x, and then one for each knot except the last two.",
    )?;
    same(
        &row(step, -3.0, &knots)?,
        &[1.0, -3.0, 0.0, 0.0],
        "For x = -3 and knots at 1, 2, 4 and 7, the row should be {b}. Yours is {a}.",
        "To the left of the first knot every truncated power is zero, so only the ones and x are left.",
    )?;
    let rise = |from: f64| -> Result<Vec<f64>> {
        let (here, next) = (row(step, from, &knots)?, row(step, from + 1.0, &knots)?);
        Ok(next.iter().zip(here).map(|(a, b)| a - b).collect())
    };
    same(
        &rise(8.0)?,
        &rise(20.0)?,
        "With knots at 1, 2, 4 and 7, your columns rise by {a} from x = 8 to 9, but by {b} from x = 20 to 21.",
        "After the last knot every column is a straight line. Each g is divided by the distance from its own knot to the last knot, and then the g of the second last knot is subtracted.",
    )?;
    same(
        &row(step, 13.0, &[11.0, 12.0, 14.0, 17.0])?[2..].to_vec(),
        &row(step, 3.0, &knots)?[2..].to_vec(),
        "For x = 3 and knots at 1, 2, 4 and 7, your last two columns are {b}. When x and all the knots are larger by 10, they are {a}.",
        "The knots' columns depend only on distances: from a knot to x, and from a knot to the last knot.",
    )?;
    same(
        &row(step, 3.0, &[0.0, 1.0, 2.0])?[2],
        &6.0,
        "For x = 3 and knots at 0, 1 and 2, the third column should be (27 - 1) / 2 - (8 - 1) / 1 = 6. Yours is {a}.",
        "The column of a knot is its own g minus the g of the second last knot. A knot's g is its truncated cube minus that of the last knot, divided by the distance between those two knots.",
    )
}

pub fn forecast(step: fn(&Dataset, usize, &Tensor) -> Result<Tensor>) -> Result<()> {
    let x = [10.0, 11.0, 12.0, 13.0, 15.0, 17.0, 18.0, 22.0];
    let y = [5.0, 3.0, 4.0, 8.0, 9.0, 7.0, 12.0, 20.0];
    let run = |x: &[f64], y: &[f64], count, years: &[f64]| {
        values(&step(&data(x, y)?, count, &column(years)?)?)
    };
    let later = run(&x, &y, 4, &[22.0, 26.0, 30.0])?;
    holds(
        later.len() == 3,
        &later,
        "For eight training rows and three `years`, there should be three values. Yours are {a}.",
        "The result is the prediction at each of `years`: the features of those years, times the weights.",
    )?;
    same(
        &later[0],
        &run(&x, &y, 4, &[22.0, 5.0, 14.0])?.first(),
        "Your forecast for 22 is {a} when `years` is [22, 26, 30], but {b} when it is [22, 5, 14].",
        "The knots are part of the model. They come from the training rows alone, and the same knots are used to predict.",
    )?;
    let (mut mixed_x, mut mixed_y) = (x, y);
    mixed_x.rotate_left(3);
    mixed_y.rotate_left(3);
    same(
        &run(&mixed_x, &mixed_y, 4, &[22.0, 26.0, 30.0])?,
        &later,
        "Your forecasts are {b}. With the same training rows in another order, they are {a}.",
        "The first knot is at the smallest training x, and the last knot at the largest, wherever those rows are.",
    )?;
    same(
        &(later[1] - later[0]),
        &(later[2] - later[1]),
        "The training rows end at 22. Your forecast rises by {a} from 22 to 26, but by {b} from 26 to 30.",
        "A natural spline is a straight line after its last knot, and that knot is at the largest training x.",
    )?;
    differ(
        &run(&x, &y, 3, &[22.0, 26.0, 30.0])?,
        &later,
        "Your forecasts are {a} with three knots, and also with four.",
        "The spline has `knot_count` knots, the two at the ends included.",
    )?;
    same(
        &run(&[0.0, 1.0, 2.0], &[0.0, 0.0, 4.0], 3, &[1.0, 3.0])?,
        &[0.0, 9.0],
        "For the three points (0, 0), (1, 0) and (2, 4) and three knots, the forecasts for 1 and 3 should be {b}. Yours are {a}.",
        "The knots are evenly spaced from the smallest training x to the largest, both included. Least squares finds one weight for each column of the natural basis, and the prediction uses the same knots.",
    )
}

pub fn plot(step: fn(&Dataset, &Dataset, &Dataset) -> Result<Figure>) -> Result<()> {
    let past = data(&[1.0, 2.0], &[5.0, 7.0])?;
    let future = data(&[3.0, 4.0], &[6.0, 9.0])?;
    let spline = data(&[0.0, 2.5, 5.0], &[4.0, 6.5, 8.0])?;
    let figure = step(&past, &future, &spline)?;
    for (name, role, rows) in [
        ("past", Role::Data, &past),
        ("future", Role::TestData, &future),
        ("spline", Role::named("natural spline"), &spline),
    ] {
        same(
            &series(&figure, role)?,
            &(values(&rows.x)?, values(&rows.y)?),
            &format!("The x and y of `{name}` are {{b}}, but your series with its role has {{a}}."),
            "Each of the three arguments has its own x and y, and becomes one series. The year goes across, and the CO₂ goes up.",
        )?;
    }
    Ok(())
}
