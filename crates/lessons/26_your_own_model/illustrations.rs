//! The illustrations of lesson 26.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Puzzle, Surface, mse, rng, values};

/// The largest error that passes, as a multiple of the noise floor.
pub const PASS_MARK: f64 = 1.75;

/// The puzzle's seed, unless the slider is moved.
pub const SEED: u64 = 1;

/// `n` training rows and 400 fresh ones from one puzzle, and the noise floor on the fresh ones.
pub fn draw(n: usize, seed: u64) -> Result<(Dataset, Dataset, f64)> {
    let mut rng = rng(seed);
    let puzzle = Puzzle::new(&mut rng);
    let (fresh, training) = (puzzle.sample(400, &mut rng)?, puzzle.sample(n, &mut rng)?);
    let floor = mse(&puzzle.truth(&fresh.x)?, &fresh.y)?;
    Ok((training, fresh, floor))
}

/// Draws y against one input.
pub fn training_rows(training: &Dataset, input: usize) -> Result<()> {
    let x = values(&training.x.narrow(1, input, 1)?)?;
    Figure::new("The training rows, by one input")
        .x_label(format!("input {input}"))
        .y_label("y")
        .with(Series::points(Role::Data, &x, &values(&training.y)?))
        .save("26_data")
}

/// Draws the learner's `own` errors on `training` and on `fresh`, beside those of degrees 1 to 4.
pub fn against_plain_polynomials(
    own: [f64; 2],
    training: &Dataset,
    fresh: &Dataset,
    floor: f64,
) -> Result<()> {
    let names = ["a line", "degree 2", "degree 3", "degree 4", "yours"];
    let mut errors = Vec::new();
    for degree in 1..=4 {
        errors.push(plain(training, fresh, degree)?);
    }
    errors.push(own);
    println!("Errors on a practice puzzle. The check uses three other puzzles.");
    println!(
        "{:11} {:>8} {:>7} {:>14}",
        "", "training", "fresh", "fresh ÷ floor"
    );
    for (name, [seen, unseen]) in names.iter().zip(&errors) {
        println!("{name:11} {seen:8.2} {unseen:7.2} {:14.2}", unseen / floor);
    }
    println!("noise floor {floor:16.2} {:14.2}", 1.0);
    println!("pass mark   {:16.2} {PASS_MARK:14.2}", PASS_MARK * floor);

    let bars = |role, i: usize| Series::bars(role, &Vec::from_iter(errors.iter().map(|e| e[i])));
    Figure::new("Your model against plain polynomials, on a practice puzzle")
        .x_names(&names)
        .y_label("mean squared error, cut off at 10")
        .y_range(0.0, 10.0)
        .with(bars(Role::TrainingError, 0).label("training rows"))
        .with(bars(Role::TestError, 1).label("fresh rows"))
        .with(Series::horizontal(Role::named("noise floor"), floor))
        .with(Series::horizontal(
            Role::named("pass mark"),
            PASS_MARK * floor,
        ))
        .save("26_errors")
}

/// The errors on `training` and on `fresh` of the plain polynomial: every term up to `degree`.
fn plain(training: &Dataset, fresh: &Dataset, degree: usize) -> Result<[f64; 2]> {
    let model = Surface::fit(&training.x, &training.y, degree)?;
    let error = |data: &Dataset| mse(&model.predict(&data.x)?, &data.y);
    Ok([error(training)?, error(fresh)?])
}
