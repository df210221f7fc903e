use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, Rng, permutation, powers, rng};

use crate::laws::{column, data, differ, holds, same, series, values};

/// The features of a line at `x`, with the observations `y`.
fn line(x: &[f64], y: &[f64]) -> Result<Dataset> {
    let (x, y) = (powers(&column(x)?, 1)?, column(y)?);
    Ok(Dataset { x, y })
}

pub fn batches(step: fn(&Dataset, usize, &mut Rng) -> Result<Vec<Dataset>>) -> Result<()> {
    let numbers = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let (mut used, mut fresh) = (rng(1), rng(1));
    let (mut sizes, mut x, mut y) = (Vec::new(), Vec::new(), Vec::new());
    for batch in step(&line(&numbers, &numbers)?, 2, &mut used)? {
        sizes.push(batch.y.dim(0)?);
        x.extend(values(&batch.x.narrow(1, 1, 1)?)?);
        y.extend(values(&batch.y)?);
    }
    let count = |size| sizes.iter().filter(|&&it| it == size).count();
    holds(
        (sizes.len(), count(2), count(1)) == (4, 3, 1),
        &sizes,
        "For seven rows and `size` = 2, your batches have {a} rows, and they should have [2, 2, 2, 1].",
        "`size` is the number of rows in a batch. The shuffled rows are divided, starting from the first, into batches that do not overlap. The shorter batch at the end is kept unchanged.",
    )?;
    same(
        &x,
        &y,
        "In this data every y equals its x. In your batches, the x are {a} and the y are {b}.",
        "One order of row numbers is used for both x and y, so that each x stays with its own y.",
    )?;
    holds(
        numbers.iter().all(|row| y.contains(row)),
        &y,
        "Of the rows 0 to 6, your batches hold {a}, so a row is missing.",
        "All the rows are shuffled once and then divided into batches, so that every row is in exactly one batch.",
    )?;
    same(
        &y,
        &Vec::from_iter(
            permutation(&mut fresh, 7)
                .into_iter()
                .map(|row| numbers[row]),
        ),
        "With this generator, `permutation` gives the row order {b}. Your batches hold the rows {a}.",
        "The rows are shuffled before they are divided, so that any two rows can be in the same batch. One call of `permutation` with the given generator orders all the rows, and the batches take them in exactly that order.",
    )?;
    holds(
        used == fresh,
        &(),
        "Your batches are right, but the generator is not in the same state as after one call of `permutation`.",
        "The step draws one order from the given generator itself, and nothing else. The next call then gets a different order.",
    )
}

pub fn epoch(step: fn(&[Dataset], &Tensor, f64) -> Result<Tensor>) -> Result<()> {
    let both = [
        line(&[0.0, 1.0, 2.0], &[2.0, 1.0, 0.0])?,
        line(&[3.0], &[1.0])?,
    ];
    let start = column(&[1.0, 2.0])?;
    let run = |batches, start| values(&step(batches, start, 0.1)?);
    let first = run(&both[..1], &start)?;
    let (moved, twice) = (column(&first)?, [both[0].take(&[0, 1, 2, 0, 1, 2])?]);
    same(
        &first,
        &run(&twice, &start)?,
        "One batch gives your weights {a}, but the same batch with every row given twice gives {b}.",
        "A batch makes a single update, from the mean over its rows: the sums are multiplied by 2/m, where m is the number of rows in that batch.",
    )?;
    same(
        &first,
        &[0.6, 1.2],
        "At `start` = [1, 2], a batch with x = [0, 1, 2] has the residuals [1, -2, -5] and the gradient [4, 8]. At rate 0.1 it should give the weights {b}, and yours are {a}.",
        "The weights begin at `start`. For a batch's gradient, multiply each row's features by the prediction minus y, average over the rows, and multiply by 2. Subtract the rate times that gradient from the weights.",
    )?;
    same(
        &run(&both, &start)?,
        &run(&both[1..], &moved)?,
        "Two batches in one call give your weights {a}. The first batch alone, and then the second from its result, give {b}.",
        "Every batch in turn makes its own update, from the weights that result from the previous batch. The update uses only that batch's rows, that batch's m and the full rate.",
    )
}

type Train = fn(&Dataset, usize, f64, usize, &mut Rng) -> Result<(Tensor, Vec<f64>)>;

pub fn train(step: Train) -> Result<()> {
    let five = line(&[0.0, 1.0, 2.0, 3.0, 4.0], &[1.0, 2.0, 3.0, 4.0, 5.0])?;
    let run = |size, epochs, rng: &mut Rng| step(&five, size, 0.01, epochs, rng);
    let (weights, losses) = run(2, 1, &mut rng(1))?;
    same(
        &losses,
        &[11.0],
        "For y = [1, 2, 3, 4, 5], zero weights have the loss 11. So one epoch in batches of 2 should record {b}, and your losses are {a}.",
        "Training starts from zero weights. Each epoch records exactly one loss: the mean squared error on all the rows, before any of its batches.",
    )?;
    differ(
        &values(&weights)?,
        &values(&run(5, 1, &mut rng(1))?.0)?,
        "After one epoch your weights are {a} with batches of 2 rows, and the same with one batch of all 5.",
        "An epoch makes one update for each batch of `size` rows, and training continues from the weights that result from these updates.",
    )?;
    let (mut used, mut fresh) = (rng(1), rng(1));
    run(2, 3, &mut used)?;
    for _ in 0..3 {
        permutation(&mut fresh, 5);
    }
    holds(
        used == fresh,
        &(),
        "After three epochs, the generator is not in the same state as after three shuffles of the rows.",
        "Every epoch makes new batches, by exactly one call of `batches` with the given generator itself. The generator is not used for anything else.",
    )?;
    let (weights, losses) = step(&data(&[1.0; 3], &[4.0; 3])?, 2, 0.25, 2, &mut rng(1))?;
    same(
        &(values(&weights)?, losses),
        &([3.75], [16.0, 1.0]),
        "With a column of ones, every y at 4 and rate 0.25, two epochs of two batches take the weight from 0 to 2, 3, 3.5 and 3.75. So the weights and losses should be {b}, and yours are {a}.",
        "Each epoch records the loss on all the rows, and then makes one update for each of its batches at the given rate. The next epoch starts from the resulting weights.",
    )
}

type Plot = fn(&[(usize, Vec<f64>)]) -> Result<Figure>;

pub fn plot(step: Plot) -> Result<()> {
    let figure = step(&[(16, vec![90.0, 40.0, 20.0]), (4, vec![80.0, 5.0, 7.0])])?;
    let line = series(&figure, Role::numbered("batch size", 4))?;
    same(
        &line.y,
        &[80.0, 5.0, 7.0],
        "For the losses {b} of batch size 4, your line has the heights {a}.",
        "Each run's line has that run's own losses as its heights. `.log_y()` changes the axis, so you pass the numbers unchanged.",
    )?;
    same(
        &line.x,
        &[0.0, 1.0, 2.0],
        "For three losses of batch size 4, your line has the x values {a}, and they should be {b}.",
        "The x of each loss is its epoch, counted from 0 in every run, whatever the batch size is.",
    )
}
