//! Lesson 26: new data, and no recipe. Read `exercises/26_your_own_model.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{
    Dataset, Puzzle, Scaler, Surface, folds, least_squares, mse, products, rng, terms, values,
};

/// The residuals of `data`, which are its y minus the `(n, 1)` tensor `predicted`, against column
/// `input` of `data.x`, as points with `Role::named("residual")`. Label both axes.
pub fn plot(data: &Dataset, predicted: &Tensor, input: usize) -> Result<Figure> {
    todo!("step `plot`: what the model missed, against one input")
}

/// Fits any model that you like to `training`, and returns its `(m, 1)` predictions at the `(m, 4)`
/// inputs `x`. `training.x` is `(n, 4)`, and the check gives you n = 120.
pub fn predict(training: &Dataset, x: &Tensor) -> Result<Tensor> {
    todo!("step `predict`: any method at all")
}

/// `n` training rows and 400 fresh ones from one puzzle, and the noise floor on the fresh ones.
pub fn draw(n: usize, seed: u64) -> Result<(Dataset, Dataset, f64)> {
    let mut rng = rng(seed);
    let puzzle = Puzzle::new(&mut rng);
    let (fresh, training) = (puzzle.sample(400, &mut rng)?, puzzle.sample(n, &mut rng)?);
    let floor = mse(&puzzle.truth(&fresh.x)?, &fresh.y)?;
    Ok((training, fresh, floor))
}

/// The errors on `training` and on `fresh` of the plain polynomial: every term up to `degree`.
pub fn plain(training: &Dataset, fresh: &Dataset, degree: usize) -> Result<[f64; 2]> {
    let model = Surface::fit(&training.x, &training.y, degree)?;
    let error = |data: &Dataset| mse(&model.predict(&data.x)?, &data.y);
    Ok([error(training)?, error(fresh)?])
}

/// In noise floors.
pub const PASS_MARK: f64 = 1.75;
pub const SEED: u64 = 1;

fn main() -> Result<()> {
    let input: usize = slider("input", 0..=3, 0);
    let n: usize = slider("rows", 80..=400, 120);
    let (training, fresh, floor) = draw(n, slider("seed", 0..=99, SEED))?;
    let x = values(&training.x.narrow(1, input, 1)?)?;
    Figure::new("The training rows, by one input")
        .x_label(format!("input {input}"))
        .y_label("y")
        .with(Series::points(Role::Data, &x, &values(&training.y)?))
        .save("26_data")?;

    let fitted = predict(&training, &training.x)?;
    let zero = Series::horizontal(Role::Note, 0.0);
    let residuals = plot(&training, &fitted, input)?;
    residuals.with(zero).save("26_residuals")?;

    let names = ["a line", "degree 2", "degree 3", "degree 4", "yours"];
    let mut errors = Vec::new();
    for degree in 1..=4 {
        errors.push(plain(&training, &fresh, degree)?);
    }
    let predicted = predict(&training, &fresh.x)?;
    errors.push([mse(&fitted, &training.y)?, mse(&predicted, &fresh.y)?]);
    println!("            training   fresh");
    for (name, [seen, unseen]) in names.iter().zip(&errors) {
        println!("{name:11} {seen:8.2} {unseen:7.2}");
    }
    println!("noise floor {floor:16.2}");

    let bars = |role, i: usize| Series::bars(role, &Vec::from_iter(errors.iter().map(|e| e[i])));
    Figure::new("Your model against plain polynomials")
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
