//! Lesson 08: descend on a few rows at a time. Read `exercises/08_minibatch_descent.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{
    DATA_A, Dataset, Rng, Scaler, column, least_squares, mse, permutation, powers, rng, values,
    with_ones,
};

/// The n rows of `data`, in the order of one call of `permutation(rng, n)`, cut into consecutive
/// batches of `size` rows. The last batch has what is left, and may be shorter.
///
/// In this lesson a `Dataset`'s `x` is the `(n, p)` feature matrix. `size` is at least 1.
pub fn batches(data: &Dataset, size: usize, rng: &mut Rng) -> Result<Vec<Dataset>> {
    todo!("step `batches`: shuffle the row numbers, cut them up, and take the rows")
}

/// The `(p, 1)` weights after one update for each batch, in order, from the weights `start`.
/// Each update follows the gradient of the mean squared error on that batch alone.
pub fn epoch(batches: &[Dataset], start: &Tensor, rate: f64) -> Result<Tensor> {
    todo!("step `epoch`: for each batch, take its gradient and update at once")
}

/// Mini-batch descent from zero weights, with fresh `batches` from `rng` in every epoch.
///
/// Returns the `(p, 1)` weights at the end, and the loss on all of `data` *before* each epoch.
pub fn train(
    data: &Dataset,
    size: usize,
    rate: f64,
    epochs: usize,
    rng: &mut Rng,
) -> Result<(Tensor, Vec<f64>)> {
    todo!("step `train`: each epoch, record the loss, deal new batches and go through them")
}

/// For each `(size, losses)`, the losses against the epochs 0, 1, 2, … as a line with
/// `Role::numbered("batch size", size)`, on a logarithmic y axis. Label both axes.
pub fn plot(runs: &[(usize, Vec<f64>)]) -> Result<Figure> {
    todo!("step `plot`: one line for each batch size")
}

const SIZES: [usize; 3] = [150, 16, 1];
const RATE: f64 = 0.04;

/// Data A, with its standardised powers in place of x.
fn prepared(degree: usize) -> Result<Dataset> {
    let Dataset { x, y } = DATA_A.sample(42)?;
    let columns = powers(&x, degree)?.narrow(1, 1, degree)?;
    let x = with_ones(&Scaler::fit(&columns)?.apply(&columns)?)?;
    Ok(Dataset { x, y })
}

fn main() -> Result<()> {
    let data = prepared(3)?;
    let least = mse(&data.x.matmul(&least_squares(&data.x, &data.y)?)?, &data.y)?;
    println!("the least possible loss is {least:.2}");
    let mut runs = Vec::new();
    for size in SIZES {
        let (_, losses) = train(&data, size, RATE, 21, &mut rng(1))?;
        let [one, five, twenty] = [1, 5, 20].map(|epoch| losses[epoch]);
        println!("size {size:3}: after 1, 5 and 20 epochs {one:5.2}, {five:5.2}, {twenty:5.2}");
        runs.push((size, losses));
    }
    let floor = Series::horizontal(Role::Note, least).label("least possible loss");
    plot(&runs)?.with(floor).save("08_losses")?;
    paths()
}

/// The two weights of a line, update by update.
fn paths() -> Result<()> {
    const UPDATES: usize = 100;
    let data = prepared(1)?;
    let mut figure = Figure::new(format!(
        "{UPDATES} updates each: the smaller the batch, the rougher the path"
    ))
    .x_label("intercept")
    .y_label("slope");
    for size in SIZES {
        let (mut rng, mut dealt) = (rng(1), Vec::new());
        for _ in 0..UPDATES.div_ceil(DATA_A.n.div_ceil(size)) {
            dealt.extend(batches(&data, size, &mut rng)?);
        }
        let (mut w, mut intercepts, mut slopes) = (vec![0.0; 2], vec![0.0], vec![0.0]);
        for batch in dealt.chunks(1).take(UPDATES) {
            w = values(&epoch(batch, &column(&w)?, RATE)?)?;
            intercepts.push(w[0]);
            slopes.push(w[1]);
        }
        let role = Role::numbered("batch size", size);
        figure = figure.with(Series::line(role, &intercepts, &slopes));
    }
    let best = values(&least_squares(&data.x, &data.y)?)?;
    let minimum = Series::points(Role::Note, &best[..1], &best[1..]).colour(0, 0, 0);
    figure.with(minimum.label("minimum")).save("08_paths")
}
