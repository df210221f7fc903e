use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};

use crate::laws::{column, differ, rows, same, series, values};

/// The features of a line at x = 0, 1 and 2.
const LINE: [&[f64]; 3] = [&[1.0, 0.0], &[1.0, 1.0], &[1.0, 2.0]];

pub fn finite_difference(step: fn(&Tensor, &Tensor, &Tensor, f64) -> Result<Tensor>) -> Result<()> {
    let (y, weights) = (column(&[1.0, 1.0])?, column(&[3.0, -1.0])?);
    let slopes = |x, h| values(&step(&rows(&[&[1.0, 0.0], &[1.0, x]])?, &y, &weights, h)?);
    same(
        &slopes(0.0, 0.5)?[1],
        &0.0,
        "If the second column of features is all 0, the second weight cannot change the loss. But your slope for that weight is {a}.",
        "Each slope is measured by raising one weight, while the other weights keep their original values. The change in the loss is the new loss minus the loss at the original weights.",
    )?;
    let swapped = rows(&[&[0.0, 1.0], &[2.0, 1.0]])?;
    same(
        &slopes(2.0, 0.5)?[1],
        &values(&step(&swapped, &y, &column(&[-1.0, 3.0])?, 0.5)?)?[0],
        "Your slope for one weight is {a} when that weight and its column come second, but {b} when they come first.",
        "Every slope is measured in the same way, from the original weights and their loss. A weight must have its original value again when the next slope is measured.",
    )?;
    differ(
        &slopes(2.0, 0.5)?,
        &slopes(2.0, 2.0)?,
        "Your slopes are {a} for `h` = 0.5, and the same for `h` = 2. Measured slopes would differ.",
        "Each slope is measured by raising one of the original weights by the given `h`. So the result is near the exact gradient only when `h` is small.",
    )?;
    same(
        &slopes(2.0, 0.5)?,
        &[2.5, 1.0],
        "With the feature rows [1, 0] and [1, 2], every y at 1 and the weights [3, -1], the loss is 2. With `h` = 0.5, it is 3.25 at [3.5, -1] and 2.5 at [3, -0.5]. So the slopes are {b}, and yours are {a}.",
        "For each weight in turn, add `h` to that weight and find the mean squared error. The slope is that loss minus the original loss, divided by `h`.",
    )
}

pub fn gradient(step: fn(&Tensor, &Tensor, &Tensor) -> Result<Tensor>) -> Result<()> {
    let slopes = |features: &[&[f64]], y: &[f64], weights: &[f64]| {
        values(&step(&rows(features)?, &column(y)?, &column(weights)?)?)
    };
    let (y, weights) = ([2.0, 1.0, 0.0], [1.0, 2.0]);
    let gradient = slopes(&LINE, &y, &weights)?;
    same(
        &slopes(&LINE, &[1.0, 3.0, 5.0], &weights)?,
        &vec![0.0; gradient.len()],
        "For weights that predict every y exactly, your gradient is {a}, and it should be zero.",
        "The exact gradient is computed from the predictions minus y. If every prediction equals its y, every slope is 0.",
    )?;
    same(
        &gradient,
        &slopes(&LINE.repeat(2), &y.repeat(2), &weights)?,
        "Your gradient changes from {a} to {b} when every row is given twice.",
        "The loss is a mean over the n rows, so its gradient is a mean over them too: the sums are multiplied by 2/n, once.",
    )?;
    same(
        &slopes(&LINE, &[0.0, 5.0, 10.0], &weights)?,
        &Vec::from_iter(gradient.iter().map(|slope| -slope)),
        "The values [-1, 2, 5] and [1, -2, -5] for the predictions minus y should give opposite gradients. The opposite of your first gradient is {b}, but your second gradient is {a}.",
        "The gradient uses each prediction minus y, with its sign. Only the loss squares these differences.",
    )?;
    same(
        &gradient,
        &[4.0, 8.0],
        "The feature columns are [1, 1, 1] and [0, 1, 2], and the predictions minus y are [-1, 2, 5]. So the sums of difference times feature are 6 and 12. Times 2/3 that is {b}, and your gradient is {a}.",
        "Each weight has its own slope. In each row, multiply the prediction minus y by the feature that belongs to the weight. Then average over the rows, and multiply by 2.",
    )
}

type Descend = fn(&Tensor, &Tensor, &Tensor, f64, usize) -> Result<(Tensor, Vec<f64>)>;

pub fn descend(step: Descend) -> Result<()> {
    let (features, y) = (rows(&LINE)?, column(&[2.0, 1.0, 0.0])?);
    let run = |start: &Tensor, epochs| step(&features, &y, start, 0.1, epochs);
    let start = column(&[1.0, 2.0])?;
    let (weights, losses) = run(&start, 1)?;
    same(
        &losses,
        &[10.0],
        "From weights whose residuals are [1, -2, -5], one epoch should record the losses {b}. Yours are {a}.",
        "Descent begins at `start`. Each epoch records exactly one loss, the mean squared error of the current weights, before it updates the weights.",
    )?;
    same(
        &values(&weights)?,
        &[0.6, 1.2],
        "At the weights [1, 2], the gradient here is [4, 8]. So one epoch at rate 0.1 should give the weights {b}, and yours are {a}.",
        "An epoch computes the whole gradient once, at the current weights. Then it subtracts from each weight the rate times that weight's slope. The changed weights are the result.",
    )?;
    let ((next, next_losses), (after_two, two_losses)) = (run(&weights, 1)?, run(&start, 2)?);
    same(
        &(values(&after_two)?, two_losses),
        &(values(&next)?, [losses, next_losses].concat()),
        "Two epochs give your weights and losses {a}. One epoch, and then another from its result, give {b}.",
        "Every epoch is the same: it computes a new loss and a new gradient at the weights that result from the previous epoch, and uses the same rate.",
    )?;
    let count = |rate| anyhow::Ok(step(&features, &y, &start, rate, 6)?.1.len());
    same(
        &[count(1e-15)?, count(2.0)?],
        &[6_usize, 6],
        "In six epochs, one descent whose loss hardly changes and one whose loss rises record {a} losses.",
        "Descent runs for exactly `epochs` epochs. It does not stop when the loss stops changing, or when the loss rises.",
    )
}

pub fn plot(step: fn(&Tensor, &Tensor, &Tensor) -> Result<Figure>) -> Result<()> {
    let given = [[-4.0, 1.0], [-6.0, 3.0], [5.0, -2.0]];
    let figure = step(
        &column(&given[0])?,
        &column(&given[1])?,
        &column(&given[2])?,
    )?;
    for (name, slopes) in ["by hand", "autograd", "finite difference"]
        .into_iter()
        .zip(given)
    {
        same(
            &series(&figure, Role::named(name))?,
            &[[0.0, 1.0], slopes],
            &format!("For the \"{name}\" gradient {slopes:?}, your series has {{a}}."),
            "Each gradient is one series of bars, with a bar for each weight at 0, 1, 2 and so on. A bar's height is that slope itself, with its sign.",
        )?;
    }
    Ok(())
}
