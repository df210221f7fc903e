//! Lesson 12 with folds cut from what is left, and a fit on raw powers.

use anyhow::{Context, Result};
use figure::{Figure, Role, Series};
use polyreg::{Dataset, evaluate, least_squares, mse, powers, values};

pub fn make_folds(mut order: &[usize], k: usize) -> Result<Vec<Vec<usize>>> {
    let cut = |to_go| {
        let (fold, rest) = order.split_at(order.len().div_ceil(to_go));
        order = rest;
        fold.to_vec()
    };
    Ok((1..=k).rev().map(cut).collect())
}

pub fn cv_score(data: &Dataset, folds: &[Vec<usize>], degree: usize) -> Result<f64> {
    let n = data.x.dim(0)?;
    let share = |fold: &Vec<usize>| {
        let rest: Vec<usize> = (0..n).filter(|row| !fold.contains(row)).collect();
        let (train, test) = (data.take(&rest)?, data.take(fold)?);
        let weights = values(&least_squares(&powers(&train.x, degree)?, &train.y)?)?;
        Ok(mse(&evaluate(&weights, &test.x)?, &test.y)? / folds.len() as f64)
    };
    folds.iter().rev().map(share).sum()
}

pub fn best_degree(degrees: &[usize], scores: &[f64]) -> Result<usize> {
    let best = scores
        .iter()
        .zip(degrees)
        .min_by(|a, b| a.0.total_cmp(b.0).then(a.1.cmp(b.1)));
    Ok(*best.context("there are no degrees")?.1)
}

pub fn plot(degrees: &[usize], training: &[f64], scores: &[f64], best: usize) -> Result<Figure> {
    let x = Vec::from_iter(degrees.iter().map(|&d| d as f64));
    let mut figure = Figure::new("Scores").x_label("d").y_label("MSE").log_y();
    figure.series = vec![
        Series::vertical(Role::named("chosen degree"), best as f64),
        Series::line(Role::ValidationError, &x, scores),
        Series::line(Role::TrainingError, &x, training).dashed(),
    ];
    Ok(figure)
}

fn main() {}
