//! The factorisations that candle lacks.
//!
//! They are written out here because a linear-algebra crate would slow every learner's first build.

use anyhow::{Context, Result, bail, ensure};
use candle_core::Tensor;

use crate::{
    column, matrix,
    tensor::{Table, dot, problem},
    trace,
};

/// The weights with the least squared error, by Householder QR.
///
/// It is an error if the columns are dependent to within rounding, since no single answer is
/// best then. For high degrees use [`Polynomial`](crate::Polynomial), whose columns stay apart.
///
/// ```
/// use polyreg::{column, least_squares, powers, values};
///
/// let features = powers(&column(&[0.0, 1.0, 2.0])?, 1)?;
/// let weights = values(&least_squares(&features, &column(&[1.0, 3.0, 5.0])?)?)?;
/// assert!((weights[0] - 1.0).abs() < 1e-14 && (weights[1] - 2.0).abs() < 1e-14);
/// # anyhow::Ok(())
/// ```
pub fn least_squares(features: &Tensor, y: &Tensor) -> Result<Tensor> {
    trace::note("least_squares");
    let (features, y) = problem(features, y)?;
    column(&qr_solve(&features, y)?)
}

/// The `(p, 1)` solution of `a · w = b` for a square `a`. A singular `a` is an error.
pub fn solve(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    trace::note("solve");
    let (a, b) = problem(a, b)?;
    ensure!(
        a.rows == a.columns,
        "a ({}, {}) matrix is not square",
        a.rows,
        a.columns
    );
    column(&qr_solve(&a, b).context("the matrix is singular")?)
}

pub(crate) fn qr_solve(table: &Table, y: Vec<f64>) -> Result<Vec<f64>> {
    let (n, p) = (table.rows, table.columns);
    ensure!(n >= p, "{n} rows cannot determine {p} weights");
    // Columns of one size make the test for dependence independent of their units.
    let column = |j: usize| table.each_row().map(move |row| row[j]);
    let size = |j| column(j).fold(f64::MIN_POSITIVE, |size, value| size.max(value.abs()));
    let sizes: Vec<f64> = (0..p).map(size).collect();
    let scaled = |j| column(j).map(|value| value / sizes[j]).collect();
    let mut columns: Vec<Vec<f64>> = (0..p).map(scaled).chain([y]).collect();

    // Each reflection zeroes one column below the diagonal, leaving R and then Qᵀy.
    let negligible = 4.0 * f64::EPSILON * (n * p) as f64;
    for j in 0..p {
        let mut mirror = columns[j][j..].to_vec();
        let length = dot(&mirror, &mirror).sqrt();
        ensure!(
            length > negligible,
            "column {j} is a combination of the columns before it, to within rounding"
        );
        mirror[0] += length.copysign(mirror[0]);
        let half_square = length * mirror[0].abs();
        for column in &mut columns[j..] {
            let share = dot(&mirror, &column[j..]) / half_square;
            for (value, direction) in column[j..].iter_mut().zip(&mirror) {
                *value -= share * direction;
            }
        }
    }
    let mut weights = vec![0.0; p];
    for j in (0..p).rev() {
        let known: f64 = (j + 1..p).map(|k| columns[k][j] * weights[k]).sum();
        weights[j] = (columns[p][j] - known) / columns[j][j];
    }
    let weights: Vec<f64> = weights
        .iter()
        .zip(&sizes)
        .map(|(w, size)| w / size)
        .collect();
    ensure!(
        weights.iter().all(|w| w.is_finite()),
        "the weights are too large for f64"
    );
    Ok(weights)
}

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
    let mut a = table.numbers;
    let slack = 1e-10 * a.iter().fold(0.0, |size, value| value.abs().max(size));
    let symmetric = (0..p).all(|i| (0..i).all(|j| (a[i * p + j] - a[j * p + i]).abs() <= slack));
    ensure!(symmetric, "the matrix is not symmetric");
    let found = diagonalise(&mut a, p)?;
    let mut order: Vec<usize> = (0..p).collect();
    order.sort_by(|&i, &j| a[j * p + j].total_cmp(&a[i * p + i]));
    let mut vectors = vec![0.0; p * p];
    for (place, &j) in order.iter().enumerate() {
        let vector = &found[j * p..][..p];
        let largest = vector.iter().fold(
            0.0_f64,
            |best, &v| if v.abs() > best.abs() { v } else { best },
        );
        (0..p).for_each(|i| vectors[i * p + place] = largest.signum() * vector[i]);
    }
    let eigenvalues = order.iter().map(|&j| a[j * p + j]).collect();
    Ok((eigenvalues, matrix(&vectors, p, p)?))
}

/// Jacobi's method: turns pairs of axes until `a` is diagonal. Returns the new axes, as rows.
fn diagonalise(a: &mut [f64], p: usize) -> Result<Vec<f64>> {
    const MAX_SWEEPS: usize = 100;
    let mut axes: Vec<f64> = (0..p * p).map(|i| f64::from(i % (p + 1) == 0)).collect();
    for _ in 0..MAX_SWEEPS {
        let mut settled = true;
        for (i, j) in (0..p).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (first, second, coupling) = (a[i * p + i], a[j * p + j], a[i * p + j]);
            if coupling.abs() <= f64::EPSILON * first.abs().sqrt() * second.abs().sqrt() {
                continue;
            }
            settled = false;
            let (sin, cos) = (0.5 * (2.0 * coupling / (second - first)).atan()).sin_cos();
            let turn = |numbers: &mut [f64], u: usize, v: usize| {
                let (x, y) = (numbers[u], numbers[v]);
                (numbers[u], numbers[v]) = (cos * x - sin * y, sin * x + cos * y);
            };
            (0..p).for_each(|k| turn(a, k * p + i, k * p + j));
            (0..p).for_each(|k| turn(a, i * p + k, j * p + k));
            (0..p).for_each(|k| turn(&mut axes, i * p + k, j * p + k));
            (a[i * p + j], a[j * p + i]) = (0.0, 0.0);
        }
        if settled {
            return Ok(axes);
        }
    }
    bail!("the eigenvalues did not settle in {MAX_SWEEPS} sweeps")
}
