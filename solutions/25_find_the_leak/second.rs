//! A second answer to lesson 25, which writes each step anew.

use anyhow::Result;
use candle_core::Tensor;
use polyreg::{Dataset, Scaler, mse, products, ridge, terms, with_ones};

fn without(data: &Dataset, left_out: &[usize]) -> Result<Dataset> {
    let kept = (0..data.y.dim(0)?).filter(|row| !left_out.contains(row));
    data.take(&kept.collect::<Vec<_>>())
}

pub fn split(data: &Dataset, order: &[usize], held_out: usize) -> Result<(Dataset, Dataset)> {
    let test = &order[..held_out];
    Ok((without(data, test)?, data.take(test)?))
}

pub fn features(training: &Tensor, test: &Tensor, degree: usize) -> Result<(Tensor, Tensor)> {
    let terms = terms(training.dim(1)?, degree)?;
    let scaler = Scaler::fit(&products(training, &terms[1..])?)?;
    let ready = |x| with_ones(&scaler.apply(&products(x, &terms[1..])?)?);
    Ok((ready(training)?, ready(test)?))
}

pub fn score(data: &Dataset, folds: &[Vec<usize>], lambda: f64) -> Result<f64> {
    let share = |fold: &Vec<usize>| {
        let (rest, held) = (without(data, fold)?, data.take(fold)?);
        let predicted = held.x.matmul(&ridge(&rest.x, &rest.y, lambda)?)?;
        Ok(mse(&predicted, &held.y)? / folds.len() as f64)
    };
    folds.iter().map(share).sum()
}

fn main() {}
