//! A second answer to lesson 21, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{matrix, symmetric_eigen, values};

/// The `(k, k)` covariance matrix of the `(n, k)` inputs `x`. Divide by n, and do not standardise.
pub fn covariance(x: &Tensor) -> Result<Tensor> {
    let rows = x.to_vec2::<f64>()?;
    let (n, k) = (rows.len() as f64, x.dim(1)?);
    let mean = |j: usize| rows.iter().map(|row| row[j]).sum::<f64>() / n;
    let mut entries = Vec::new();
    for i in 0..k {
        for j in 0..k {
            let (a, b) = (mean(i), mean(j));
            entries.push(rows.iter().map(|row| (row[i] - a) * (row[j] - b) / n).sum());
        }
    }
    matrix(&entries, k, k)
}

/// The first two principal components of a `(k, k)` covariance matrix, the larger first.
///
/// Returns their unit directions, of either sign, as the columns of a `(k, 2)` tensor; and each
/// one's share of the variance of all k inputs, from 0 to 1.
pub fn components(covariance: &Tensor) -> Result<(Tensor, [f64; 2])> {
    let (spreads, vectors) = symmetric_eigen(covariance)?;
    let rows = covariance.to_vec2::<f64>()?;
    let trace: f64 = rows.iter().enumerate().map(|(i, row)| row[i]).sum();
    let vectors = vectors.to_vec2::<f64>()?;
    let kept: Vec<f64> = vectors.iter().flat_map(|row| [-row[0], row[1]]).collect();
    Ok((
        matrix(&kept, rows.len(), 2)?,
        [spreads[0] / trace, spreads[1] / trace],
    ))
}

/// The `(n, 2)` scores of the `(n, k)` rows `x`: how far each lies along the `(k, 2)` `directions`,
/// measured from the mean of the `(m, k)` training rows `train`.
pub fn project(x: &Tensor, train: &Tensor, directions: &Tensor) -> Result<Tensor> {
    let origin = train.matmul(directions)?.mean_keepdim(0)?;
    Ok(x.matmul(directions)?.broadcast_sub(&origin)?)
}

/// Points with `Role::Data`: the first column of the `(n, 2)` `scores` across, and the `(n, 1)`
/// tensor `y` up. Label both axes.
pub fn plot(scores: &Tensor, y: &Tensor) -> Result<Figure> {
    let mut days: Vec<(f64, f64)> = scores
        .to_vec2::<f64>()?
        .iter()
        .map(|row| row[0])
        .zip(values(y)?)
        .collect();
    days.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (across, up): (Vec<f64>, Vec<f64>) = days.into_iter().unzip();
    let points = Series::points(Role::Data, &across, &up).colour(90, 20, 120);
    Ok(Figure::new("Days")
        .x_label("PC1")
        .y_label("energy")
        .with(points))
}

fn main() {}
