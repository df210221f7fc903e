use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, matrix, mse, solve, values};

pub fn ridge(features: &Tensor, y: &Tensor, lambda: f64) -> Result<Tensor> {
    let (n, p) = features.dims2()?;
    let xtx = features.t()?.matmul(features)?;
    let b = features.t()?.matmul(y)?;
    let mut cells = values(&xtx)?;
    for j in 1..p {
        cells[j * p + j] += n as f64 * lambda;
    }
    let a = matrix(&cells, p, p)?;
    solve(&a, &b)
}

pub fn path(training: &Dataset, validation: &Dataset, lambdas: &[f64]) -> Result<Vec<(f64, f64)>> {
    let mut errors = Vec::new();
    for &lambda in lambdas {
        let w = ridge(&training.x, &training.y, lambda)?;
        let train_error = mse(&training.x.matmul(&w)?, &training.y)?;
        let val_error = mse(&validation.x.matmul(&w)?, &validation.y)?;
        errors.push((train_error, val_error));
    }
    Ok(errors)
}

pub fn plot(lambdas: &[f64], errors: &[(f64, f64)]) -> Result<Figure> {
    let mut train = Vec::new();
    let mut val = Vec::new();
    let mut best = 0;
    for i in 0..errors.len() {
        train.push(errors[i].0);
        val.push(errors[i].1);
        if errors[i].1 < errors[best].1 {
            best = i;
        }
    }
    let figure = Figure::new("Ridge")
        .x_label("lambda")
        .y_label("error")
        .log_x()
        .log_y()
        .with(Series::line(Role::TrainingError, lambdas, &train))
        .with(Series::line(Role::ValidationError, lambdas, &val))
        .with(Series::vertical(Role::named("best"), lambdas[best]));
    Ok(figure)
}
