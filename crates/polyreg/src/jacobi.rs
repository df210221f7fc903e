//! The eigenvalue routine: Jacobi's method.
//!
//! It rotates one pair of axes after another, until the matrix is diagonal. Other methods are
//! faster on large matrices, but this one keeps the digits of small eigenvalues beside large ones.

use anyhow::{Result, bail};

use crate::fast::rotate;

const MAX_SWEEPS: usize = 100;

/// Each eigenvalue of the symmetric matrix `a` with its unit eigenvector, largest first.
pub fn eigenpairs(mut a: Vec<Vec<f64>>) -> Result<Vec<(f64, Vec<f64>)>> {
    let p = a.len();
    let mut axes = vec![vec![0.0; p]; p];
    for (i, axis) in axes.iter_mut().enumerate() {
        axis[i] = 1.0;
    }
    for _ in 0..MAX_SWEEPS {
        let mut is_diagonal = true;
        for j in 0..p {
            for i in 0..j {
                let rounding = f64::EPSILON * a[i][i].abs().sqrt() * a[j][j].abs().sqrt();
                if a[j][i].abs() > rounding {
                    make_zero(&mut a, &mut axes, i, j);
                    copy_row_to_column(&mut a, i);
                    is_diagonal = false;
                }
            }
            // The loop above reads row j and never column j, so one copy at the end is enough.
            copy_row_to_column(&mut a, j);
        }
        if is_diagonal {
            // An insertion sort, because `sort_by` takes long to compile.
            let mut pairs: Vec<(f64, Vec<f64>)> = Vec::new();
            for (i, axis) in axes.into_iter().enumerate() {
                let place = pairs.partition_point(|(earlier, _)| *earlier >= a[i][i]);
                pairs.insert(place, (a[i][i], axis));
            }
            return Ok(pairs);
        }
    }
    bail!("the eigenvalues did not converge in {MAX_SWEEPS} sweeps")
}

/// Rotates axes `i` and `j`, where `i < j`, by the smallest angle that makes `a[j][i]` zero.
///
/// It updates only rows `i` and `j` of `a`, and leaves the two columns to the caller.
fn make_zero(a: &mut [Vec<f64>], axes: &mut [Vec<f64>], i: usize, j: usize) {
    let (first, second, between) = (a[i][i], a[j][j], a[j][i]);
    let tan_of_double = 2.0 * between / (second - first);
    let tan = match tan_of_double.abs() < 1e100 {
        true => tan_of_double / (1.0 + (1.0 + tan_of_double * tan_of_double).sqrt()),
        false => tan_of_double.signum(),
    };
    let cos = 1.0 / (1.0 + tan * tan).sqrt();
    for rows in [&mut *axes, &mut *a] {
        let (above, below) = rows.split_at_mut(j);
        rotate(&mut above[i], &mut below[0], tan * cos, cos);
    }
    (a[i][i], a[j][j]) = (first - tan * between, second + tan * between);
    (a[i][j], a[j][i]) = (0.0, 0.0);
}

/// Makes `a` symmetric again after row `i` has changed.
fn copy_row_to_column(a: &mut [Vec<f64>], i: usize) {
    for k in 0..a[i].len() {
        a[k][i] = a[i][k];
    }
}
