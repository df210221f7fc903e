//! Lesson 21 in plain loops, with power iteration for the eigenvectors.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{matrix, values};

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

pub fn covariance(x: &Tensor) -> Result<Tensor> {
    let columns = x.t()?.to_vec2::<f64>()?;
    let mut entries = Vec::new();
    for a in &columns {
        for b in &columns {
            entries.push(dot(a, b) / a.len() as f64 - mean(a) * mean(b));
        }
    }
    matrix(&entries, columns.len(), columns.len())
}

pub fn components(covariance: &Tensor) -> Result<(Tensor, [f64; 2])> {
    let mut rows = covariance.to_vec2::<f64>()?;
    let k = rows.len();
    let trace: f64 = (0..k).map(|i| rows[i][i]).sum();
    let (mut directions, mut shares) = (Vec::new(), [0.0; 2]);
    for share in &mut shares {
        let (mut v, mut length) = (vec![-1.0; k], 0.0);
        for _ in 0..200 {
            let image: Vec<f64> = rows.iter().map(|row| dot(row, &v)).collect();
            length = dot(&image, &image).sqrt();
            v = image.iter().map(|entry| entry / length).collect();
        }
        for (row, outer) in rows.iter_mut().zip(&v) {
            for (entry, inner) in row.iter_mut().zip(&v) {
                *entry -= length * outer * inner;
            }
        }
        *share = length / trace;
        directions.extend(v);
    }
    Ok((matrix(&directions, 2, k)?.t()?, shares))
}

pub fn project(x: &Tensor, train: &Tensor, directions: &Tensor) -> Result<Tensor> {
    let centre: Vec<f64> = train.t()?.to_vec2()?.iter().map(|c| mean(c)).collect();
    let axes = directions.t()?.to_vec2::<f64>()?;
    let mut scores = Vec::new();
    for row in x.to_vec2::<f64>()? {
        scores.extend(axes.iter().map(|axis| dot(&row, axis) - dot(&centre, axis)));
    }
    matrix(&scores, x.dim(0)?, 2)
}

pub fn plot(scores: &Tensor, y: &Tensor) -> Result<Figure> {
    let firsts = values(scores)?.into_iter().step_by(2);
    let mut points: Vec<(f64, f64)> = firsts.zip(values(y)?).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (across, up): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
    let figure = Figure::new("PCA").x_label("PC1").y_label("y");
    Ok(figure.with(Series::points(Role::Data, &across, &up)))
}

fn main() {}
