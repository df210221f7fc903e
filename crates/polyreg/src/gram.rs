//! The eigenvalues of the Gram matrix XᵀX, without forming it.
//!
//! The triangle in `qr` cannot serve here. Small eigenvalues keep their digits only if the longest
//! remaining column is always taken next, and `qr` sees only one block of rows at a time.

use anyhow::Result;

use crate::fast::{add_scaled, dot};
use crate::{input::Matrix, jacobi};

/// The eigenvalues of XᵀX, largest first. `x` has at least as many rows as columns.
pub fn eigenvalues(x: &Matrix) -> Result<Vec<f64>> {
    // R Rᵀ has the eigenvalues of RᵀR, which is XᵀX. The rows of R become smaller and smaller, so
    // the small eigenvalues come from small entries of R Rᵀ, and not from cancellation.
    let r = longest_column_first(x);
    let product = r.iter().map(|a| r.iter().map(|b| dot(a, b)).collect());
    let pairs = jacobi::eigenpairs(product.collect())?;
    Ok(pairs.iter().map(|(value, _)| value.max(0.0)).collect())
}

/// A `(p, p)` matrix R with RᵀR = XᵀX.
///
/// Take the longest column, remove its direction from all the columns, and repeat. Each row of R
/// says how much of one direction each column had.
fn longest_column_first(features: &Matrix) -> Vec<Vec<f64>> {
    let (n, p) = (features.height, features.width);
    let mut columns = Vec::from_iter(features.by_columns(n).chunks(n).map(<[f64]>::to_vec));
    let mut r = vec![vec![0.0; p]; p];
    for row in &mut r {
        let lengths = columns.iter().map(|column| dot(column, column).sqrt());
        let longest = lengths.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((j, length)) = longest.filter(|&(_, length)| length > 0.0) else {
            break;
        };
        // This leaves an empty column behind, which counts as zeros from now on.
        let direction = std::mem::take(&mut columns[j]);
        for (amount, column) in row.iter_mut().zip(&mut columns) {
            *amount = dot(&direction, column) / length;
            add_scaled(column, -*amount / length, &direction);
        }
        row[j] = length;
    }
    r
}
