//! Lesson 09 with sums by loops, substitution by columns, and Gauss–Jordan elimination.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, column, matrix, powers, values};

pub fn normal_equations(features: &Tensor, y: &Tensor) -> Result<(Tensor, Tensor)> {
    let p = features.dim(1)?;
    let (mut a, mut b) = (vec![0.0; p * p], vec![0.0; p]);
    for (row, y) in features.to_vec2::<f64>()?.iter().zip(values(y)?) {
        (0..p * p).for_each(|i| a[i] += row[i / p] * row[i % p]);
        (0..p).for_each(|i| b[i] += row[i] * y);
    }
    Ok((matrix(&a, p, p)?, column(&b)?))
}

pub fn back_substitute(upper: &[Vec<f64>], b: &[f64]) -> Result<Vec<f64>> {
    let mut w = b.to_vec();
    for j in (0..w.len()).rev() {
        w[j] /= upper[j][j];
        (0..j).for_each(|i| w[i] -= upper[i][j] * w[j]);
    }
    Ok(w)
}

pub fn solve(a: &Tensor, b: &Tensor) -> Result<Option<Tensor>> {
    let limit = 1e-12 * values(a)?.iter().fold(0.0, |most, x| x.abs().max(most));
    let mut rows = Tensor::cat(&[a, b], 1)?.to_vec2::<f64>()?;
    let p = rows.len();
    for k in 0..p {
        rows[k..].sort_by(|u, v| v[k].abs().total_cmp(&u[k].abs()));
        if rows[k][k].abs() <= limit {
            return Ok(None);
        }
        let unit: Vec<f64> = rows[k].iter().map(|x| x / rows[k][k]).collect();
        for row in &mut rows {
            *row = row.iter().zip(&unit).map(|(x, u)| x - row[k] * u).collect();
        }
        rows[k] = unit;
    }
    column(&rows.iter().map(|row| row[p]).collect::<Vec<_>>()).map(Some)
}

pub fn plot(data: &Dataset, grid: &Tensor, fits: &[Vec<f64>]) -> Result<Figure> {
    let points = Series::points(Role::Data, &values(&data.x)?, &values(&data.y)?);
    let mut figure = Figure::new("Fits")
        .x_label("in")
        .y_label("out")
        .with(points);
    for fit in fits.iter().rev() {
        let degree = fit.len() - 1;
        let y = powers(grid, degree)?.matmul(&column(fit)?)?;
        figure.series.push(Series::line(
            Role::Fit(degree),
            &values(grid)?,
            &values(&y)?,
        ));
    }
    Ok(figure)
}

fn main() {}
