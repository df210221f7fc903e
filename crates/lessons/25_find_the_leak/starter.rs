//! Lesson 25: a result that is too good. Read `exercises/25_find_the_leak.md` first.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::slider;
use lessons::l25_find_the_leak::illustrations;
use polyreg::{
    Dataset, Rng, Scaler, add_noise, column, folds, mse, permutation, products, ridge, rng, terms,
    uniform, values, with_ones,
};

/// Splits `data` into `(training, test)`. `order` is a shuffled list of the row indices, and its
/// first `held_out` entries are the test rows. Within each part, the rows may be in any order.
pub fn split(data: &Dataset, order: &[usize], held_out: usize) -> Result<(Dataset, Dataset)> {
    let n = order.len();
    let test = data.take(&order[..held_out])?;
    let training = data.take(&order[..n - held_out])?;
    Ok((training, test))
}

/// The feature matrices of the inputs `training` and `test`: the column of ones, and then the other
/// `terms` up to `degree`, standardised. `degree` is at least 1.
pub fn features(training: &Tensor, test: &Tensor, degree: usize) -> Result<(Tensor, Tensor)> {
    let (n, inputs) = training.dims2()?;
    let terms = terms(inputs, degree)?;
    let raw = products(&Tensor::cat(&[training, test], 0)?, &terms[1..])?;
    let scaler = Scaler::fit(&raw)?;
    let ready = with_ones(&scaler.apply(&raw)?)?;
    Ok((ready.narrow(0, 0, n)?, ready.narrow(0, n, test.dim(0)?)?))
}

/// The cross-validation score of ridge at this λ: the unweighted mean of the folds' mean squared
/// errors. Each fold lists row indices. `data.x` is a feature matrix, and is used unchanged.
pub fn score(data: &Dataset, folds: &[Vec<usize>], lambda: f64) -> Result<f64> {
    let mut total = 0.0;
    for (round, fold) in folds.iter().enumerate() {
        let mut rest = folds.concat();
        rest.remove(round);
        let (fitting, checking) = (data.take(&rest)?, data.take(fold)?);
        let weights = ridge(&fitting.x, &fitting.y, lambda)?;
        total += mse(&checking.x.matmul(&weights)?, &checking.y)?;
    }
    Ok(total / folds.len() as f64)
}

// The steps end here. The pipeline below calls them, and you need not change it.

/// The standard deviation of the noise in the measured strength, in megapascals (MPa).
pub const SIGMA: f64 = 2.0;
pub const DEGREE: usize = 4;
pub const LAMBDAS: [f64; 11] = [1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0];

/// `n` batches of concrete. The inputs are cement, water and temperature, as differences from
/// their usual values, and y is the strength.
pub fn batches(n: usize, rng: &mut Rng) -> Result<Dataset> {
    let x = uniform(rng, -1.0, 1.0, 3 * n)?.reshape((n, 3))?;
    let strength = |x: &[f64]| 40.0 + 7.0 * x[0] - 5.0 * x[1] + x[2] * (4.0 * x[0] - 3.0 * x[2]);
    let truth: Vec<f64> = values(&x)?.chunks(3).map(strength).collect();
    let y = add_noise(&column(&truth)?, SIGMA, rng)?;
    Ok(Dataset { x, y })
}

pub struct Outcome {
    /// One cross-validation score for each of `LAMBDAS`.
    pub scores: Vec<f64>,
    pub lambda: f64,
    /// The predicted and the measured strengths of the test rows.
    pub test: (Tensor, Tensor),
    /// The same for 300 batches that were made later.
    pub later: (Tensor, Tensor),
}

/// The whole pipeline, on `n` batches of which a quarter are held out.
pub fn pipeline(n: usize, seed: u64) -> Result<Outcome> {
    let mut rng = rng(seed);
    let data = batches(n, &mut rng)?;
    let (training, test) = split(&data, &permutation(&mut rng, n), n / 4)?;
    let (x, y) = (features(&training.x, &test.x, DEGREE)?.0, &training.y);
    let folds = folds(&permutation(&mut rng, y.dim(0)?), 5)?;
    let ready = Dataset { x, y: y.clone() };
    let scores = LAMBDAS.iter().map(|&lambda| score(&ready, &folds, lambda));
    let scores: Vec<f64> = scores.collect::<Result<_>>()?;
    let best = (0..scores.len()).min_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let lambda = LAMBDAS[best.context("there is no λ")?];

    let predict = |rows: Dataset| {
        let (x, new) = features(&training.x, &rows.x, DEGREE)?;
        anyhow::Ok((new.matmul(&ridge(&x, y, lambda)?)?, rows.y))
    };
    Ok(Outcome {
        scores,
        lambda,
        test: predict(test)?,
        later: predict(batches(300, &mut rng)?)?,
    })
}

pub const ROWS: usize = 60;
pub const SEED: u64 = 1;

// `main` runs the pipeline, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/25_find_the_leak/illustrations.rs`.

fn main() -> Result<()> {
    let outcome = pipeline(slider("rows", 56..=240, ROWS), slider("seed", 0..=99, SEED))?;
    let (test, later, floor) = (outcome.test, outcome.later, SIGMA * SIGMA);
    println!("Cross-validation picks λ = {}", outcome.lambda);
    println!("The test error is {:.2}", mse(&test.0, &test.1)?);
    println!(
        "The error on later batches is {:.2}",
        mse(&later.0, &later.1)?
    );
    println!("The noise floor is {floor:.2}");

    illustrations::scores(&LAMBDAS, &outcome.scores, floor)?;
    illustrations::misses(&test, &later)
}
