//! The illustrations of lesson 08.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{
    DATA_A, Dataset, Rng, Scaler, column, least_squares, powers, rng, values, with_ones,
};

/// Data A, with its standardised powers in place of x.
pub fn standardised_powers(degree: usize) -> Result<Dataset> {
    let Dataset { x, y } = DATA_A.sample(42)?;
    let columns = powers(&x, degree)?.narrow(1, 1, degree)?;
    let x = with_ones(&Scaler::fit(&columns)?.apply(&columns)?)?;
    Ok(Dataset { x, y })
}

/// Prints the losses of one batch size after 1, 5 and 20 epochs.
pub fn print_losses(size: usize, losses: &[f64]) {
    let [one, five, twenty] = [1, 5, 20].map(|epoch| match losses[epoch] {
        loss @ ..1e6 => format!("{loss:5.2}"),
        loss => format!("{loss:5.0e}"),
    });
    println!("size {size:3}: after 1, 5 and 20 epochs {one}, {five}, {twenty}");
}

/// Adds the `least` possible loss to the learner's plot, and saves it.
pub fn save_losses(mut figure: Figure, least: f64, rate: f64) -> Result<()> {
    let floor = Series::horizontal(Role::Note, least).label("least possible loss");
    figure = figure.with(floor);
    if rate > 0.1 {
        figure.title = "At a large rate, single rows fluctuate widely or diverge".into();
        figure = figure.y_range(1.0, 1e4);
    }
    figure.save("08_losses")
}

/// Draws the two weights of a line, update by update.
pub fn paths(
    batches: fn(&Dataset, usize, &mut Rng) -> Result<Vec<Dataset>>,
    epoch: fn(&[Dataset], &Tensor, f64) -> Result<Tensor>,
    sizes: [usize; 3],
    rate: f64,
    seed: u64,
) -> Result<()> {
    const UPDATES: usize = 100;
    let data = standardised_powers(1)?;
    let mut figure = Figure::new(format!(
        "{UPDATES} updates each: the smaller the batch, the more irregular the path"
    ))
    .x_label("intercept")
    .y_label("slope");
    for size in sizes {
        let (mut rng, mut all_batches) = (rng(seed), Vec::new());
        for _ in 0..UPDATES.div_ceil(DATA_A.n.div_ceil(size)) {
            all_batches.extend(batches(&data, size, &mut rng)?);
        }
        let (mut w, mut intercepts, mut slopes) = (vec![0.0; 2], vec![0.0], vec![0.0]);
        for batch in all_batches.chunks(1).take(UPDATES) {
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
