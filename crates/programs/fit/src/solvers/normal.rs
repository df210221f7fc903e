//! The normal equations on raw powers, solved in `f64` with no safeguard, so that they can break.

use anyhow::Result;
use polyreg::{add_scaled, column, powers, values};

/// The coefficients for each degree up to `top_degree`.
pub fn fits(x: &[f64], y: &[f64], top_degree: usize) -> Result<Vec<Vec<f64>>> {
    let width = top_degree + 1;
    let (mut gram, mut targets) = (vec![vec![0.0; width]; width], vec![0.0; width]);
    for (row, y) in values(&powers(&column(x)?, top_degree)?)?
        .chunks(width)
        .zip(y)
    {
        for (j, a) in row.iter().enumerate() {
            add_scaled(&mut gram[j], *a, row);
            targets[j] += a * y;
        }
    }
    let equations = |p: usize| {
        (0..p)
            .map(|j| [&gram[j][..p], &[targets[j]]].concat())
            .collect()
    };
    Ok((1..=width).map(|p| eliminate(equations(p))).collect())
}

/// Gaussian elimination with pivoting. `polyreg::solve` would refuse where this goes wrong.
fn eliminate(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    let p = rows.len();
    for j in 0..p {
        let largest = (j..p).max_by(|&a, &b| rows[a][j].abs().total_cmp(&rows[b][j].abs()));
        rows.swap(j, largest.unwrap_or(j));
        let (done, below) = rows.split_at_mut(j + 1);
        for row in below {
            let share = row[j] / done[j][j];
            add_scaled(&mut row[j..], -share, &done[j][j..]);
        }
    }
    let mut solution = vec![0.0; p];
    for j in (0..p).rev() {
        let known: f64 = (j + 1..p).map(|k| rows[j][k] * solution[k]).sum();
        solution[j] = (rows[j][p] - known) / rows[j][j];
    }
    solution
}
