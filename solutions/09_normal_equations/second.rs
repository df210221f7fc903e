//! A second answer to lesson 09, written from its page and starter alone.

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, column, values};

/// A pivot counts as zero if its size is at most this times that of the matrix's largest entry.
const NEGLIGIBLE: f64 = 1e-12;

/// The `(p, p)` matrix A and the `(p, 1)` column b of the normal equations A·w = b, for the
/// `(n, p)` matrix `features`. Both are plain sums over the rows, with no factor in front.
pub fn normal_equations(features: &Tensor, y: &Tensor) -> Result<(Tensor, Tensor)> {
    let p = features.dim(1)?;
    let both = features.t()?.matmul(&Tensor::cat(&[features, y], 1)?)?;
    Ok((both.narrow(1, 0, p)?, both.narrow(1, p, 1)?))
}

/// The w for which `upper`·w = `b`. The square matrix `upper` is a list of rows, with zeros below
/// its diagonal and none on it.
pub fn back_substitute(upper: &[Vec<f64>], b: &[f64]) -> Result<Vec<f64>> {
    let mut w = b.to_vec();
    for k in (0..w.len()).rev() {
        let known = w[k] / upper[k][k];
        w[k] = known;
        for (left, row) in w.iter_mut().zip(upper).take(k) {
            *left -= row[k] * known;
        }
    }
    Ok(w)
}

/// The `(p, 1)` solution of `a`·w = `b`, by Gaussian elimination with partial pivoting. `a` is any
/// `(p, p)` matrix, and `b` is `(p, 1)`.
///
/// `Ok(None)` if `a` is singular: that is, if the absolute value of a pivot is at most
/// `NEGLIGIBLE` times the largest absolute value in `a` as it was given.
pub fn solve(a: &Tensor, b: &Tensor) -> Result<Option<Tensor>> {
    let p = a.dim(0)?;
    let limit = NEGLIGIBLE * values(a)?.iter().fold(0.0, |most, x| x.abs().max(most));
    let mut left = Tensor::cat(&[a, b], 1)?.to_vec2::<f64>()?;
    let (mut upper, mut right) = (Vec::new(), Vec::new());
    for k in 0..p {
        let best = (0..left.len())
            .max_by(|&i, &j| left[i][k].abs().total_cmp(&left[j][k].abs()))
            .context("no rows")?;
        let mut pivot = left.swap_remove(best);
        if pivot[k].abs() <= limit {
            return Ok(None);
        }
        let size = pivot[k];
        for entry in &mut pivot {
            *entry /= size;
        }
        for row in &mut left {
            let factor = row[k];
            for (entry, above) in row.iter_mut().zip(&pivot) {
                *entry -= factor * above;
            }
        }
        right.extend(pivot.pop());
        upper.push(pivot);
    }
    Ok(Some(column(&back_substitute(&upper, &right)?)?))
}

/// The data as points with `Role::Data`; and for each fit, a line through the x of the `(m, 1)`
/// tensor `grid`, with `Role::Fit(its degree)`. Label both axes.
///
/// A fit is a list of coefficients, constant first, and `grid` is in rising order.
pub fn plot(data: &Dataset, grid: &Tensor, fits: &[Vec<f64>]) -> Result<Figure> {
    let xs = values(grid)?;
    let mut figure = Figure::new("Exact fits").x_label("input").y_label("output");
    for fit in fits {
        let ys: Vec<f64> = xs
            .iter()
            .map(|x| fit.iter().rev().fold(0.0, |sum, c| sum * x + c))
            .collect();
        figure = figure.with(Series::line(Role::Fit(fit.len() - 1), &xs, &ys));
    }
    Ok(figure.with(Series::points(
        Role::Data,
        &values(&data.x)?,
        &values(&data.y)?,
    )))
}

fn main() {}
