//! Errors from fits of the rows themselves. The site's tests use these too.

use fit::solvers::Folds;
use polyreg::{Dataset, Polynomial, mse};

/// Cross-validation the long way. `error(train, test)` fits the one and scores the other.
pub fn cross_validate(
    data: &Dataset,
    folds: Folds,
    error: impl Fn(&Dataset, &Dataset) -> f64,
) -> f64 {
    let n = data.x.elem_count();
    let share = |fold| {
        let held = folds.held_out(fold, n);
        let kept: Vec<usize> = (0..n).filter(|i| !held.contains(i)).collect();
        error(&data.take(&kept).unwrap(), &data.take(&held).unwrap()) * held.len() as f64
    };
    (0..folds.count).map(share).sum::<f64>() / n as f64
}

pub fn exact_error(degree: usize) -> impl Fn(&Dataset, &Dataset) -> f64 {
    move |train, test| {
        let fit = Polynomial::fit(&train.x, &train.y, degree).unwrap();
        mse(&fit.predict(&test.x).unwrap(), &test.y).unwrap()
    }
}
