//! Eigenvalues, by turning the axes until a matrix is diagonal.

use anyhow::{Result, bail, ensure};
use candle_core::Tensor;

use crate::{
    kernels::{largest, turn},
    table::Table,
    tensor::owning,
    trace, tridiagonal,
};

pub(crate) const MAX_SWEEPS: usize = 100;

/// The eigenvalues of a symmetric matrix, largest first, and its unit eigenvectors as columns in
/// the same order. Each vector's sign is chosen to make its largest entry positive.
///
/// ```
/// let a = polyreg::matrix(&[2.0, 1.0, 1.0, 2.0], 2, 2)?;
/// let (eigenvalues, _) = polyreg::symmetric_eigen(&a)?;
/// assert!((eigenvalues[0] - 3.0).abs() < 1e-14);
/// # anyhow::Ok(())
/// ```
pub fn symmetric_eigen(a: &Tensor) -> Result<(Vec<f64>, Tensor)> {
    trace::note("symmetric_eigen");
    let table = Table::finite("the matrix", a)?;
    let p = table.columns;
    ensure!(
        table.rows == p,
        "a ({}, {p}) matrix is not square",
        table.rows
    );
    let (a, size) = (table.numbers.to_vec(), largest(&table.numbers));
    let slack = 1e-10 * size;
    let symmetric = (0..p).all(|i| (0..i).all(|j| (a[i * p + j] - a[j * p + i]).abs() <= slack));
    ensure!(symmetric, "the matrix is not symmetric");

    // The quick method's errors go with the largest entry, and would swamp a row far below it.
    let small = |(i, row): (usize, &[f64])| {
        row[i].abs() <= size / 100.0 && row.iter().all(|entry| entry.abs() <= size / 10.0)
    };
    let (found, axes) = match p <= 8 || a.chunks_exact(p).enumerate().any(small) {
        true => jacobi(a, p)?,
        false => tridiagonal::eigen(a, p)?,
    };

    let order = largest_first(&found);
    let mut vectors = vec![0.0; p * p];
    for (place, &j) in order.iter().enumerate() {
        let vector = &axes[j * p..][..p];
        let largest = vector.iter().fold(
            0.0_f64,
            |best, &v| if v.abs() > best.abs() { v } else { best },
        );
        (0..p).for_each(|i| vectors[i * p + place] = largest.signum() * vector[i]);
    }
    let eigenvalues = order.iter().map(|&j| found[j]).collect();
    Ok((eigenvalues, owning(vectors, p, p)?))
}

/// The places of `numbers`, from the largest down. `sort_by` would take far longer to compile.
pub(crate) fn largest_first(numbers: &[f64]) -> Vec<usize> {
    let mut order = Vec::with_capacity(numbers.len());
    for (i, number) in numbers.iter().enumerate() {
        order.insert(order.partition_point(|&j| numbers[j] >= *number), i);
    }
    order
}

/// The sine and cosine of the least turn that makes `[first coupling; coupling second]` diagonal.
pub(crate) fn uncoupling(first: f64, coupling: f64, second: f64) -> (f64, f64) {
    let ratio = 2.0 * coupling / (second - first);
    let tan = match ratio.abs() < 1e100 {
        true => ratio / (1.0 + (1.0 + ratio * ratio).sqrt()),
        false => ratio.signum(),
    };
    let cos = 1.0 / (1.0 + tan * tan).sqrt();
    (tan * cos, cos)
}

/// Rows `i` and `j`, for `i < j`.
pub(crate) fn pair(a: &mut [f64], p: usize, i: usize, j: usize) -> (&mut [f64], &mut [f64]) {
    let (above, below) = a.split_at_mut(j * p);
    (&mut above[i * p..][..p], &mut below[..p])
}

/// Jacobi's method: turns each pair of axes in turn. It is slow, but small rows keep their digits.
fn jacobi(mut a: Vec<f64>, p: usize) -> Result<(Vec<f64>, Vec<f64>)> {
    let mut axes = vec![0.0; p * p];
    (0..p).for_each(|i| axes[i * p + i] = 1.0);
    for _ in 0..MAX_SWEEPS {
        let mut settled = true;
        for (i, j) in (0..p).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (first, second, coupling) = (a[i * p + i], a[j * p + j], a[i * p + j]);
            if coupling.abs() <= f64::EPSILON * first.abs().sqrt() * second.abs().sqrt() {
                continue;
            }
            settled = false;
            let (sin, cos) = uncoupling(first, coupling, second);
            for rows in [&mut axes, &mut a] {
                let (u, v) = pair(rows, p, i, j);
                turn(u, v, sin, cos);
            }
            let shift = sin / cos * coupling;
            (a[i * p + i], a[j * p + j]) = (first - shift, second + shift);
            (a[i * p + j], a[j * p + i]) = (0.0, 0.0);
            (0..p).for_each(|k| (a[k * p + i], a[k * p + j]) = (a[i * p + k], a[j * p + k]));
        }
        if settled {
            return Ok(((0..p).map(|i| a[i * p + i]).collect(), axes));
        }
    }
    bail!("the eigenvalues did not settle in {MAX_SWEEPS} sweeps")
}
