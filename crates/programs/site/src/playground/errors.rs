//! Training and held-out errors, for the solvers that work on the points themselves.

use anyhow::Result;
use cli::lab::MAX_DEGREE;
use fit::solvers::Folds;

/// Many, so that a handful of points can still try a high degree.
pub const FOLDS: Folds = Folds { count: 10 };

pub fn squared_error(fitted: &[f64], y: &[f64]) -> f64 {
    fitted.iter().zip(y).map(|(fit, y)| (y - fit).powi(2)).sum()
}

pub fn mean_errors(by_degree: &[Vec<f64>], y: &[f64]) -> Vec<f64> {
    by_degree
        .iter()
        .map(|fitted| squared_error(fitted, y) / y.len() as f64)
        .collect()
}

/// The cross-validated error by degree. `predict(x, y, at)` fits every degree that it can.
pub fn held_out(
    x: &[f64],
    y: &[f64],
    predict: impl Fn(&[f64], &[f64], &[f64]) -> Result<Vec<Vec<f64>>>,
) -> Result<Vec<f64>> {
    let mut errors = vec![0.0; MAX_DEGREE + 1];
    for fold in 0..FOLDS.count {
        let held = FOLDS.held_out(fold, x.len());
        let kept: Vec<usize> = (0..x.len())
            .filter(|i| held.binary_search(i).is_err())
            .collect();
        let pick =
            |values: &[f64], rows: &[usize]| rows.iter().map(|&i| values[i]).collect::<Vec<_>>();
        if kept.is_empty() {
            return Ok(Vec::new());
        } else if !held.is_empty() {
            let by_degree = predict(&pick(x, &kept), &pick(y, &kept), &pick(x, &held))?;
            errors.truncate(by_degree.len());
            for (error, predicted) in errors.iter_mut().zip(&by_degree) {
                *error += squared_error(predicted, &pick(y, &held)) / x.len() as f64;
            }
        }
    }
    Ok(errors)
}
