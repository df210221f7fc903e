//! An answer written from the page and the starter alone.

use anyhow::Result;
use candle_core::Tensor;
use polyreg::{Dataset, Scaler, mse, products, ridge, terms, with_ones};

/// `data` as `(training, test)`. `order` is a shuffle of its row indices, whose first `held_out`
/// entries name the test rows. Within each part, the rows may come in any order.
pub fn split(data: &Dataset, order: &[usize], held_out: usize) -> Result<(Dataset, Dataset)> {
    let test = data.take(&order[..held_out])?;
    let training = data.take(&order[held_out..])?;
    Ok((training, test))
}

/// The feature matrices of the inputs `training` and `test`: the column of ones, and then the other
/// `terms` up to `degree`, standardised. `degree` is at least 1.
pub fn features(training: &Tensor, test: &Tensor, degree: usize) -> Result<(Tensor, Tensor)> {
    let (n, inputs) = training.dims2()?;
    let terms = terms(inputs, degree)?;
    let raw = products(&Tensor::cat(&[training, test], 0)?, &terms[1..])?;
    let scaler = Scaler::fit(&raw.narrow(0, 0, n)?)?;
    let ready = with_ones(&scaler.apply(&raw)?)?;
    Ok((ready.narrow(0, 0, n)?, ready.narrow(0, n, test.dim(0)?)?))
}

/// The cross-validation score of ridge at this λ: the plain average of the folds' mean squared
/// errors. Each fold lists row indices. `data.x` is a feature matrix, and is used as it is.
pub fn score(data: &Dataset, folds: &[Vec<usize>], lambda: f64) -> Result<f64> {
    let mut total = 0.0;
    for (round, fold) in folds.iter().enumerate() {
        let mut rest = folds.to_vec();
        rest.remove(round);
        let (fitting, checking) = (data.take(&rest.concat())?, data.take(fold)?);
        let weights = ridge(&fitting.x, &fitting.y, lambda)?;
        total += mse(&checking.x.matmul(&weights)?, &checking.y)?;
    }
    Ok(total / folds.len() as f64)
}

fn main() {}
