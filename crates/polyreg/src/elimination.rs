//! The linear solver: Gaussian elimination with partial pivoting, as in lesson 09.
//!
//! Each row is one equation: its p coefficients, and then its right-hand side.

use crate::fast::{add_scaled, dot};

/// Makes the equations upper triangular. The numbers left below the diagonal have no meaning.
pub fn eliminate(rows: &mut [Vec<f64>]) {
    for j in 0..rows.len() {
        let mut best = j;
        for i in j + 1..rows.len() {
            if rows[i][j].abs() > rows[best][j].abs() {
                best = i;
            }
        }
        rows.swap(j, best);

        let (above, below) = rows.split_at_mut(j + 1);
        let pivot_row = &above[j];
        for row in below {
            let factor = row[j] / pivot_row[j];
            add_scaled(&mut row[j + 1..], -factor, &pivot_row[j + 1..]);
        }
    }
}

/// Solves upper triangular equations. From the last row up, each gives one more unknown.
pub fn back_substitute(rows: &[Vec<f64>]) -> Vec<f64> {
    let p = rows.len();
    let mut solution = vec![0.0; p];
    for (i, row) in rows.iter().enumerate().rev() {
        let known = dot(&row[i + 1..p], &solution[i + 1..]);
        solution[i] = (row[p] - known) / row[i];
    }
    solution
}
