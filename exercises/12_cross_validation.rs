//! Lesson 12: hold out every row in turn. Read `exercises/12_cross_validation.md` first.

use anyhow::Result;
use figure::{Figure, Role, Series, slider};
use lessons::l12_cross_validation::illustrations;
use polyreg::{DATA_C, Dataset, Polynomial, Recipe, mse, permutation, rng, values};

/// Cuts `order`, a shuffle of the n row numbers, into `k` consecutive pieces, where 2 ≤ k ≤ n.
/// Each fold gets n / k entries, and the first n % k folds get one more. All keep their order.
pub fn make_folds(order: &[usize], k: usize) -> Result<Vec<Vec<usize>>> {
    todo!("step `make_folds`: compute each fold's size, and take that many entries")
}

/// For each fold, fits this degree exactly to the rows of all the *other* folds, and takes the mean
/// squared error on the fold's own rows. Returns the mean of these errors, in which all folds count
/// equally.
pub fn cv_score(data: &Dataset, folds: &[Vec<usize>], degree: usize) -> Result<f64> {
    todo!("step `cv_score`: hold out each fold in turn")
}

/// The degree with the smallest score, where `scores[i]` belongs to `degrees[i]`. If several degrees
/// have that score, returns the lowest of them. There is at least one degree, the degrees are in
/// rising order, and every score is finite.
pub fn best_degree(degrees: &[usize], scores: &[f64]) -> Result<usize> {
    todo!("step `best_degree`: find where the smallest score is, and look up its degree")
}

/// Two lines over the degrees, on a logarithmic y axis: `training` with `Role::TrainingError` and
/// `scores` with `Role::ValidationError`. Then a vertical line at `best`, with
/// `Role::named("chosen degree")`. Label both axes.
pub fn plot(degrees: &[usize], training: &[f64], scores: &[f64], best: usize) -> Result<Figure> {
    todo!("step `plot`: draw the two errors and a vertical line")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/12_cross_validation/illustrations.rs`.

fn main() -> Result<()> {
    let k = slider("folds", 2..=50, 5);
    let sigma = slider("noise", 0.05..=3.0, DATA_C.sigma);
    let seed = slider("seed", 0..=100, 42);
    let recipe = Recipe { sigma, ..DATA_C };
    let data = recipe.sample(seed)?;
    let folds = make_folds(&permutation(&mut rng(7), DATA_C.n), k)?;
    illustrations::rounds(&data, &folds)?;

    let degrees: Vec<usize> = (1..=16).collect();
    let (mut training, mut scores) = (Vec::new(), Vec::new());
    for &degree in &degrees {
        let fit = Polynomial::fit(&data.x, &data.y, degree)?;
        let on_train = mse(&fit.predict(&data.x)?, &data.y)?;
        let score = cv_score(&data, &folds, degree)?;
        println!("degree {degree:2}: training {on_train:.3}, validation {score:.3}");
        training.push(on_train);
        scores.push(score);
    }
    let best = best_degree(&degrees, &scores)?;

    // The folds were needed only to choose the degree. The final model is fitted to all the rows.
    let fit = Polynomial::fit(&data.x, &data.y, best)?;
    let test = Recipe { n: 500, ..recipe }.sample(seed + 1)?;
    let on_test = mse(&fit.predict(&test.x)?, &test.y)?;
    println!("Degree {best} is chosen. On 500 new points its error is {on_test:.3}");
    illustrations::save_scores(plot(&degrees, &training, &scores, best)?, &degrees, best)
}
