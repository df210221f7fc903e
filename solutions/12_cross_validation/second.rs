//! A second answer to lesson 12, written from its page and starter alone.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, mse};

/// Cuts `order`, a shuffle of the n row numbers, into `k` consecutive pieces, where 2 ≤ k ≤ n.
/// Each fold gets n / k entries, and the first n % k folds get one more. All keep their order.
pub fn make_folds(order: &[usize], k: usize) -> Result<Vec<Vec<usize>>> {
    let mut rest = order;
    let mut pieces = Vec::new();
    for left in (1..=k).rev() {
        let (piece, tail) = rest.split_at(rest.len().div_ceil(left));
        pieces.push(piece.to_vec());
        rest = tail;
    }
    Ok(pieces)
}

/// For each fold, fits this degree exactly to the rows of all the *other* folds, and takes the mean
/// squared error on the fold's own rows. Returns the plain mean of these errors, one for each fold.
pub fn cv_score(data: &Dataset, folds: &[Vec<usize>], degree: usize) -> Result<f64> {
    let n = data.x.dim(0)?;
    let mut score = 0.0;
    for fold in folds.iter().rev() {
        let others: Vec<usize> = (0..n).filter(|row| !fold.contains(row)).collect();
        let (train, held) = (data.take(&others)?, data.take(fold)?);
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        score += mse(&held.y, &fit.predict(&held.x)?)? / folds.len() as f64;
    }
    Ok(score)
}

/// The degree with the smallest score, where `scores[i]` belongs to `degrees[i]`. Of equal scores,
/// the lowest degree wins. There is at least one degree, they rise, and every score is finite.
pub fn best_degree(degrees: &[usize], scores: &[f64]) -> Result<usize> {
    let least = scores.iter().copied().fold(f64::INFINITY, f64::min);
    let winners = degrees.iter().zip(scores).filter(|(_, s)| **s <= least);
    let lowest = winners.map(|(&degree, _)| degree).min();
    lowest.ok_or_else(|| anyhow::anyhow!("no degrees"))
}

/// Two lines over the degrees, on a logarithmic y axis: `training` with `Role::TrainingError` and
/// `scores` with `Role::ValidationError`. Then a vertical line at `best`, with
/// `Role::named("chosen degree")`. Label both axes.
pub fn plot(degrees: &[usize], training: &[f64], scores: &[f64], best: usize) -> Result<Figure> {
    let x: Vec<f64> = degrees.iter().map(|&d| d as f64).collect();
    Ok(Figure::new("CV")
        .with(Series::vertical(Role::named("chosen degree"), best as f64).label("winner"))
        .with(Series::line(Role::ValidationError, &x, scores).with_dots())
        .with(Series::line(Role::TrainingError, &x, training))
        .x_label("d")
        .y_label("error")
        .log_y())
}

fn main() {}
