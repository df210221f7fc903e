//! Eigenvalues, by turning the axes until a matrix is diagonal.

use anyhow::{Result, bail, ensure};
use candle_core::Tensor;

use crate::{
    kernels::{add_scaled, dot, larger, turn, unit},
    table::Table,
    tensor::owning,
    trace,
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
    let mut a = table.numbers.to_vec();
    let size = a.iter().fold(0.0, |size, value| larger(size, value.abs()));
    let slack = 1e-10 * size;
    let symmetric = (0..p).all(|i| (0..i).all(|j| (a[i * p + j] - a[j * p + i]).abs() <= slack));
    ensure!(symmetric, "the matrix is not symmetric");

    let mut axes = vec![0.0; p * p];
    (0..p).for_each(|i| axes[i * p + i] = 1.0);
    let diagonal = |a: &[f64]| (0..p).map(|i| a[i * p + i]).collect::<Vec<_>>();
    // The quick method's errors go with the largest entry, and would swamp a row far below it.
    let small = |(i, row): (usize, &[f64])| {
        row[i].abs() <= size / 100.0 && row.iter().all(|entry| entry.abs() <= size / 10.0)
    };
    let found = if p <= 8 || a.chunks_exact(p).enumerate().any(small) {
        jacobi(&mut a, &mut axes, p)?;
        diagonal(&a)
    } else {
        let unit = unit(size);
        a.iter_mut().for_each(|entry| *entry /= unit);
        let mut couplings = tridiagonalise(&mut a, &mut axes, p);
        let mut found = diagonal(&a);
        shifted_qr(&mut found, &mut couplings, &mut axes)?;
        found.iter().map(|value| value * unit).collect()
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
fn jacobi(a: &mut [f64], axes: &mut [f64], p: usize) -> Result<()> {
    for _ in 0..MAX_SWEEPS {
        let mut settled = true;
        for (i, j) in (0..p).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (first, second, coupling) = (a[i * p + i], a[j * p + j], a[i * p + j]);
            if coupling.abs() <= f64::EPSILON * first.abs().sqrt() * second.abs().sqrt() {
                continue;
            }
            settled = false;
            let (sin, cos) = uncoupling(first, coupling, second);
            for rows in [&mut *axes, a] {
                let (u, v) = pair(rows, p, i, j);
                turn(u, v, sin, cos);
            }
            let shift = sin / cos * coupling;
            (a[i * p + i], a[j * p + j]) = (first - shift, second + shift);
            (a[i * p + j], a[j * p + i]) = (0.0, 0.0);
            (0..p).for_each(|k| (a[k * p + i], a[k * p + j]) = (a[i * p + k], a[j * p + k]));
        }
        if settled {
            return Ok(());
        }
    }
    bail!("the eigenvalues did not settle in {MAX_SWEEPS} sweeps")
}

/// Reflects the axes until each is coupled only to the next, and returns those couplings.
fn tridiagonalise(a: &mut [f64], axes: &mut [f64], p: usize) -> Vec<f64> {
    let (mut couplings, mut pushes) = (vec![0.0; p], Vec::new());
    for j in 1..p {
        // The mirror's normal, of length √2, takes the place of the row that it clears.
        let (above, below) = a.split_at_mut(j * p);
        let normal = &mut above[(j - 1) * p + j..];
        let length = dot(normal, normal).sqrt().copysign(normal[0]);
        if length.abs() < f64::EPSILON.powi(2) {
            normal.fill(0.0);
            continue;
        }
        couplings[j - 1] = -length;
        normal[0] += length;
        let factor = 1.0 / (length * normal[0]).sqrt();
        normal.iter_mut().for_each(|entry| *entry *= factor);

        pushes.clear();
        pushes.extend(below.chunks_exact(p).map(|row| dot(&row[j..], normal)));
        let along = dot(&pushes, normal);
        add_scaled(&mut pushes, -along / 2.0, normal);
        for (i, row) in below.chunks_exact_mut(p).enumerate() {
            add_scaled(&mut row[j..], -normal[i], &pushes);
            add_scaled(&mut row[j..], -pushes[i], normal);
        }
    }
    for j in (1..p).rev() {
        let normal = &a[(j - 1) * p + j..j * p];
        for axis in axes[j * p..].chunks_exact_mut(p) {
            let along = dot(&axis[j..], normal);
            add_scaled(&mut axis[j..], -along, normal);
        }
    }
    couplings
}

/// The QR method with Wilkinson's shift: each sweep down the diagonal weakens the last coupling.
fn shifted_qr(diagonal: &mut [f64], couplings: &mut [f64], axes: &mut [f64]) -> Result<()> {
    let p = diagonal.len();
    let mut last = p - 1;
    for _ in 0..MAX_SWEEPS * p {
        let coupled = |i: usize| couplings[i].abs() > f64::EPSILON / 4.0;
        let Some(end) = (0..last).rfind(|&i| coupled(i)) else {
            return Ok(());
        };
        last = end + 1;
        let first = (0..end).rfind(|&i| !coupled(i)).map_or(0, |i| i + 1);
        let (sin, cos) = uncoupling(diagonal[end], couplings[end], diagonal[last]);
        let shift = diagonal[last] + sin / cos * couplings[end];
        // Each turn leaves a bulge beside the couplings, which the next one pushes further down.
        let (mut kept, mut bulge) = (diagonal[first] - shift, couplings[first]);
        for i in first..last {
            let length = (kept * kept + bulge * bulge).sqrt();
            let (sin, cos) = match length > f64::EPSILON.powi(4) {
                true => (-bulge / length, kept / length),
                false => (0.0, 1.0),
            };
            if i > first {
                couplings[i - 1] = length;
            }
            let gap = sin * (diagonal[i + 1] - diagonal[i]) - 2.0 * cos * couplings[i];
            diagonal[i] += sin * gap;
            diagonal[i + 1] -= sin * gap;
            couplings[i] = -cos * gap - couplings[i];
            (kept, bulge) = (couplings[i], -sin * couplings[i + 1]);
            couplings[i + 1] *= cos;
            let (u, v) = pair(axes, p, i, i + 1);
            turn(u, v, sin, cos);
        }
    }
    bail!(
        "the eigenvalues did not settle in {} sweeps",
        MAX_SWEEPS * p
    )
}
