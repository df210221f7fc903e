//! Lesson 08: descend on a few rows at a time. Read `exercises/08_minibatch_descent.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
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

/// Data A, with its standardised powers in place of x.
fn prepared(degree: usize) -> Result<Dataset> {
    let Dataset { x, y } = DATA_A.sample(42)?;
    let columns = powers(&x, degree)?.narrow(1, 1, degree)?;
    let x = with_ones(&Scaler::fit(&columns)?.apply(&columns)?)?;
    Ok(Dataset { x, y })
}

fn main() -> Result<()> {
    let sizes = [DATA_A.n, slider("batch", 2..=75, 16), 1];
    let rate = slider("rate", 0.005..=0.3, 0.04);
    let seed = slider("seed", 0..=100, 1);

    let data = prepared(3)?;
    let least = mse(&data.x.matmul(&least_squares(&data.x, &data.y)?)?, &data.y)?;
    println!("the least possible loss is {least:.2}");
    let mut runs = Vec::new();
    for size in sizes {
        let (_, losses) = train(&data, size, rate, 21, &mut rng(seed))?;
        let [one, five, twenty] = [1, 5, 20].map(|epoch| match losses[epoch] {
            loss @ ..1e6 => format!("{loss:5.2}"),
            loss => format!("{loss:5.0e}"),
        });
        println!("size {size:3}: after 1, 5 and 20 epochs {one}, {five}, {twenty}");
        runs.push((size, losses));
    }
    let floor = Series::horizontal(Role::Note, least).label("least possible loss");
    let mut figure = plot(&runs)?.with(floor);
    if rate > 0.1 {
        figure.title = "At a large rate, single rows jitter wildly or blow up".into();
        figure = figure.y_range(1.0, 1e4);
    }
    figure.save("08_losses")?;
    paths(sizes, rate, seed)
}

/// The two weights of a line, update by update.
fn paths(sizes: [usize; 3], rate: f64, seed: u64) -> Result<()> {
    const UPDATES: usize = 100;
    let data = prepared(1)?;
    let mut figure = Figure::new(format!(
        "{UPDATES} updates each: the smaller the batch, the rougher the path"
    ))
    .x_label("intercept")
    .y_label("slope");
    for size in sizes {
        let (mut rng, mut dealt) = (rng(seed), Vec::new());
        for _ in 0..UPDATES.div_ceil(DATA_A.n.div_ceil(size)) {
            dealt.extend(batches(&data, size, &mut rng)?);
        }
        let (mut w, mut intercepts, mut slopes) = (vec![0.0; 2], vec![0.0], vec![0.0]);
        for batch in dealt.chunks(1).take(UPDATES) {
            w = values(&epoch(batch, &column(&w)?, rate)?)?;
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
