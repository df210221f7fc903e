//! Ridge as plain least squares, with one more row for each penalised weight.

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use figure::{Figure, Role, Series};
use polyreg::{Dataset, least_squares};

pub fn ridge(features: &Tensor, y: &Tensor, lambda: f64) -> Result<Tensor> {
    let (n, p) = features.dims2()?;
    let pulls = Tensor::eye(p, DType::F64, &Device::Cpu)?.narrow(0, 1, p - 1)?;
    let rows = Tensor::cat(&[features, &(pulls * (lambda * n as f64).sqrt())?], 0)?;
    least_squares(&rows, &y.pad_with_zeros(0, 0, p - 1)?)
}

fn score(data: &Dataset, weights: &Tensor) -> Result<f64> {
    let misses = (&data.y - data.x.matmul(weights)?)?;
    Ok(misses.sqr()?.mean_all()?.to_scalar()?)
}

pub fn path(training: &Dataset, validation: &Dataset, lambdas: &[f64]) -> Result<Vec<(f64, f64)>> {
    let scores = |&lambda: &f64| {
        let weights = ridge(&training.x, &training.y, lambda)?;
        Ok((score(training, &weights)?, score(validation, &weights)?))
    };
    lambdas.iter().map(scores).collect()
}

pub fn plot(lambdas: &[f64], errors: &[(f64, f64)]) -> Result<Figure> {
    let (mut seen, mut unseen, mut best) = (Vec::new(), Vec::new(), 0);
    for (i, pair) in errors.iter().enumerate() {
        seen.push(pair.0);
        unseen.push(pair.1);
        if pair.1 <= errors[best].1 {
            best = i;
        }
    }
    Ok(Figure::new("Path")
        .with(Series::vertical(Role::named("best"), lambdas[best]))
        .with(Series::line(Role::ValidationError, lambdas, &unseen).with_dots())
        .with(Series::line(Role::TrainingError, lambdas, &seen))
        .log_y()
        .log_x()
        .x_label("lambda")
        .y_label("MSE"))
}

fn main() {}
