//! The normal equations on raw powers, solved in `f64` with no safeguard, so that they can break.

use anyhow::Result;
use fit::solvers::{Basis, Equations, Sweep, wide::Wide};
use polyreg::add_scaled;

pub fn sweep(x: &[Vec<f64>], y: &[f64], top_degree: usize) -> Result<Sweep> {
    let solve = |_: &Basis, equations: &Equations| {
        let fit = |p: usize| {
            let row = |j: usize| equations.gram[j][..p].iter().chain([&equations.with_y[j]]);
            let rounded = (0..p).map(|j| row(j).map(|sum| sum.high).collect());
            let weights = eliminate(rounded.collect());
            weights.into_iter().map(Wide::new).collect()
        };
        Ok((1..=top_degree + 1).map(fit).collect())
    };
    let basis = Basis::new(x, y, top_degree, Some(&[0.0]));
    Ok(Sweep::solved_by(basis, x, y, solve)?.0)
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
