use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, Surface, normal, permutation, rng, terms, with_ones};

use crate::laws::{column, holds, rows, same, series, values};

pub fn weight_importance(step: fn(&Tensor, &Tensor) -> Result<Vec<f64>>) -> Result<()> {
    let inputs = rows(&[&[1.0, 1.0, 1.0, 1.0, 6.0], &[0.0, 10.0, 10.0, 10.0, 10.0]])?.t()?;
    let of = |inputs: &Tensor, weights: [f64; 3]| step(&with_ones(inputs)?, &column(&weights)?);
    let plain = of(&inputs, [7.0, -3.0, 5.0])?;
    holds(
        plain.len() == 2,
        &plain,
        "For the ones and two other columns, there should be two importances, and yours are {a}.",
        "Every column has one importance, except the ones. The column of ones never varies, so the intercept is left out.",
    )?;
    same(
        &plain,
        &of(&inputs, [7.0, 3.0, 5.0])?,
        "For the weights [7, -3, 5] your importances are {a}, but for [7, 3, 5] they are {b}.",
        "An importance uses the absolute value of the weight, because a feature that lowers the prediction matters as much as one that raises it.",
    )?;
    same(
        &plain,
        &of(
            &inputs.broadcast_mul(&rows(&[&[1.0, 10.0]])?)?,
            [7.0, -3.0, 0.5],
        )?,
        "Your importances are {a}. After the last column is multiplied by 10 and its weight is divided by 10 they are {b}, but they should not change.",
        "An importance must not depend on units. So the size of each weight is multiplied by the standard deviation of its own column, where weight 0 belongs to the ones.",
    )?;
    same(
        &plain,
        &[6.0, 20.0],
        "The columns [1, 1, 1, 1, 6] and [0, 10, 10, 10, 10] have the standard deviations 2 and 4. With the weights -3 and 5, the importances should be {b}, and yours are {a}.",
        "An importance is the size of a weight times the population standard deviation of its column, which divides by n. The results stay in the columns' order, and are not turned into shares.",
    )
}

pub fn shuffle_input(step: fn(&Tensor, usize, &[usize]) -> Result<Tensor>) -> Result<()> {
    let x = rows(&[&[1.0, 10.0, 4.0], &[2.0, 20.0, 5.0], &[3.0, 30.0, 6.0]])?;
    let shuffled = step(&x, 1, &[2, 0, 1])?;
    let others = |x: &Tensor| values(&x.broadcast_mul(&rows(&[&[1.0, 0.0, 1.0]])?)?);
    holds(
        shuffled.dims() == x.dims() && others(&shuffled)? == others(&x)?,
        &shuffled,
        "When input 1 of [[1, 10, 4], [2, 20, 5], [3, 30, 6]] is shuffled, columns 0 and 2 should stay in place. Your result is {a}.",
        "The result is a copy of all of `x`, in which only the column `input` has changed. The other columns keep their numbers and their places.",
    )?;
    same(
        &values(&shuffled.narrow(1, 1, 1)?)?,
        &[30.0, 10.0, 20.0],
        "Under the order [2, 0, 1], the column [10, 20, 30] should become {b}, and yours becomes {a}.",
        "Row i gets the value that row `order[i]` had. Always read that value from the original `x`, and never from a row that has already been changed.",
    )
}

pub fn permutation_importance(
    step: fn(&Surface, &Dataset, &[Vec<usize>]) -> Result<Vec<f64>>,
) -> Result<()> {
    let model = Surface {
        terms: terms(2, 2)?,
        weights: column(&[0.0, 0.0, 0.0, 3.0, 0.0, 0.0])?,
    };
    // There are enough rows for a step that makes a new fit to reach the law about that.
    let mut rng = rng(1);
    let x = normal(&mut rng, 12, 2)?;
    let y = (model.predict(&x)? + normal(&mut rng, 12, 1)?)?;
    let data = Dataset { x, y };
    let rises = |orders: &[Vec<usize>]| step(&model, &data, orders);
    let unmoved = rises(&vec![(0..12).collect(); 3])?;
    holds(
        unmoved.len() == 2,
        &unmoved,
        "For two inputs, a model with six terms and three orders, there should be two importances. Yours are {a}.",
        "Each input, which is a column of `data.x`, gets one number. The input is shuffled with each of the orders, before the terms are made.",
    )?;
    same(
        &unmoved,
        &[0.0, 0.0],
        "For orders that leave every row in its place, the importances should be 0, and yours are {a}.",
        "An importance is a rise in error: the model's error with the input shuffled, minus the same model's error with nothing shuffled.",
    )?;
    let orders = [permutation(&mut rng, 12), permutation(&mut rng, 12)];
    let (first, second) = (rises(&orders[..1])?, rises(&orders[1..])?);
    same(
        &first.get(1),
        &0.0,
        "For the model 3a², which ignores input 1, the importance of input 1 should be 0. Yours is {a}.",
        "Each input is measured by itself, starting again from `data.x`. Only its own column is shuffled, y stays in place, and the same model predicts again, without a new fit.",
    )?;
    same(
        &rises(&orders)?.first(),
        &((first[0] + second[0]) / 2.0),
        "For two orders together, your importance of input 0 is {a}. Your results for each order alone have the mean {b}.",
        "Each order shuffles the original `data.x` and gives one rise in error. The importance is the mean of these rises over all the orders.",
    )?;
    let by_hand = |y: [f64; 3]| {
        let (x, y) = (rows(&[&[0.0, 5.0], &[1.0, 3.0], &[2.0, 4.0]])?, column(&y)?);
        step(&model, &Dataset { x, y }, &[vec![2, 0, 1]])
    };
    same(
        &by_hand([0.0, 3.0, 15.0])?,
        &[96.0, 0.0],
        "For y = [0, 3, 15], the model 3a² predicts [0, 3, 12], with the error 3. With input 0 shuffled it predicts [12, 0, 3], with the error 99. So the importances should be {b}, and yours are {a}.",
        "Shuffle one input of `data.x`, let the model make its terms and predict, and take the mean squared error against `data.y`. The importance is that error minus the error with nothing shuffled, and it is not scaled.",
    )?;
    same(
        &by_hand([12.0, 0.0, 3.0])?,
        &[-78.0, 0.0],
        "When shuffling input 0 lowers the error from 78 to 0, the importances should be {b}, and yours are {a}.",
        "A shuffle can lower the error by chance. The rise is then negative, and is returned unchanged.",
    )
}

pub fn plot(step: fn(&[&str], &[(&'static str, Vec<f64>)]) -> Result<Figure>) -> Result<()> {
    let measures = [
        ("first", vec![2.0, 9.0, 5.0]),
        ("second", vec![7.0, -1.0, 3.0]),
    ];
    let figure = step(&["area", "distance", "age"], &measures)?;
    for (name, heights) in &measures {
        same(
            &series(&figure, Role::named(name))?.y,
            heights,
            "For a measure with the heights {b}, your first series with its name has the heights {a}.",
            "Each measure is one series of bars, with one bar for each input. The heights are drawn as they are given, in their order.",
        )?;
    }
    Ok(())
}
