//! Coordinate descent on the penalty as it stands, with no scaling and no solver.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, values};

fn mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let n = numbers.len() as f64;
    numbers.sum::<f64>() / n
}

/// Each column's mean, and its distances from that.
fn centred(features: &Tensor) -> Result<Vec<(f64, Vec<f64>)>> {
    let centre = |column: Vec<f64>| {
        let middle = mean(column.iter().copied());
        (middle, column.iter().map(|value| value - middle).collect())
    };
    Ok(features.t()?.to_vec2()?.into_iter().map(centre).collect())
}

pub fn penalty(features: &Tensor, weights: &Tensor, lambda: f64, q: f64) -> Result<f64> {
    let terms = spreads(features, q)?.into_iter().zip(values(weights)?);
    Ok(terms.map(|(s, w)| lambda * (s * w.abs()).powf(q)).sum())
}

pub fn spreads(features: &Tensor, q: f64) -> Result<Vec<f64>> {
    let spread = |(_, column): &(f64, Vec<f64>)| match q < 1.5 {
        true => mean(column.iter().map(|value| value.abs())),
        false => mean(column.iter().map(|value| value * value)).sqrt(),
    };
    Ok(centred(features)?.iter().map(spread).collect())
}

pub fn fit(features: &Tensor, y: &Tensor, lambda: f64, q: f64) -> Result<Tensor> {
    let (columns, spreads) = (centred(features)?, spreads(features, q)?);
    let (y_mean, mut residuals) = centred(y)?.remove(0);
    let mut weights = vec![0.0; columns.len()];
    let mut moved = f64::INFINITY;
    while moved > 1e-12 {
        moved = 0.0;
        for (j, (_, feature)) in columns.iter().enumerate().skip(1) {
            let size = mean(feature.iter().map(|value| value * value));
            let pull = mean(feature.iter().zip(&residuals).map(|(f, r)| f * r)) + size * weights[j];
            let threshold = lambda * spreads[j] / 2.0;
            let new = match q < 1.5 {
                true => (pull - pull.clamp(-threshold, threshold)) / size,
                false => pull / (size * (1.0 + lambda)),
            };
            for (residual, value) in residuals.iter_mut().zip(feature) {
                *residual -= (new - weights[j]) * value;
            }
            moved += (new - weights[j]).abs() * spreads[j];
            weights[j] = new;
        }
    }
    weights[0] = y_mean
        - columns
            .iter()
            .zip(&weights)
            .map(|((m, _), w)| m * w)
            .sum::<f64>();
    column(&weights)
}

pub fn plot(factors: &[f64], plain: &[f64], l1: &[f64], l2: &[f64]) -> Result<Figure> {
    let mut figure = Figure::new("Units").x_label("unit").y_label("MSE");
    for (q, errors) in [(2, l2), (1, l1)] {
        figure = figure.with(Series::line(Role::numbered("L", q), factors, errors));
    }
    let plain = Series::line(Role::named("plain ridge"), factors, plain);
    Ok(figure.with(plain.dashed()).log_y().log_x())
}

fn main() {}
