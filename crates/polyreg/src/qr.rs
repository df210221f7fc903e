//! Householder QR, which folds in one block of rows at a time, while the block is in the cache.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::{
    kernels::{LANES, add_product, add_scaled, dot, largest, unit},
    table::{Table, blocks, blocks_of},
};

const BLOCK_ROWS: usize = 256;
/// The reflections of this many columns reach the later columns together, as matrix products.
const PANEL: usize = 16;

/// The upper triangle R of `[X y] = QR`.
///
/// Q changes no length. So for any weights, R's few rows have the same sum of squared residuals as
/// all the rows of the data, and can stand in for them.
#[derive(Clone)]
pub struct Triangle {
    /// Row by row, each column divided by the [`unit`] of its size, so that no square overflows.
    scaled: Vec<f64>,
    /// The largest entry of each column of `[X y]`.
    sizes: Vec<f64>,
}

impl Triangle {
    /// A `pull` adds a row for each weight but the first, which asks that `pull · weight` be zero.
    pub fn of(features: &Table, y: &[f64], pull: f64) -> Self {
        let (p, width) = (features.columns, features.columns + 1);
        let mut sizes = features.sizes();
        sizes.push(largest(y));
        let mut scaled = vec![0.0; width * width];
        for j in 1..p {
            sizes[j] = sizes[j].max(pull);
            scaled[j * width + j] = pull / unit(sizes[j]);
        }
        let first = Self { scaled, sizes };
        let mut parts = features.in_tall_parts(|part| {
            let mut triangle = first.clone();
            if part.start > 0 {
                triangle.scaled.fill(0.0);
            }
            triangle.add_rows(features, y, part);
            triangle
        });
        let mut triangle = parts.swap_remove(0);
        for part in parts {
            let columns = (0..width * width).map(|i| part.scaled[i % width * width + i / width]);
            triangle.fold_in(&mut columns.collect::<Vec<_>>(), width);
        }
        triangle
    }

    fn add_rows(&mut self, features: &Table, y: &[f64], all: Range<usize>) {
        let (p, width) = (features.columns, features.columns + 1);
        let height = all.len().min(BLOCK_ROWS).next_multiple_of(LANES);
        let mut spare = vec![0.0; height * width + 8];
        // A vector that straddles two cache lines takes twice as long to load.
        let skip = spare.as_ptr().align_offset(64).min(8);
        let block = &mut spare[skip..][..height * width];
        for rows in blocks_of(all, height) {
            for (j, column) in block.chunks_exact_mut(height).enumerate() {
                let factor = 1.0 / unit(self.sizes[j]);
                let (column, padding) = column.split_at_mut(rows.len());
                let (source, step, place) = match j < p {
                    true => (features.slice(rows.clone()), p, j),
                    false => (&y[rows.clone()], 1, 0),
                };
                for (value, row) in column.iter_mut().zip(source.chunks_exact(step)) {
                    *value = factor * row[place];
                }
                padding.fill(0.0);
            }
            self.fold_in(block, height);
        }
    }

    /// Reflects the rows of `block`, which lies column by column, into the triangle.
    fn fold_in(&mut self, block: &mut [f64], height: usize) {
        let width = self.sizes.len();
        for panel in blocks(width, if width > 3 * PANEL { PANEL } else { width }) {
            let (columns, later) = block.split_at_mut(panel.end * height);
            // The normal of a mirror is one number in the triangle, on top of the block's column.
            let mut mirrors = Vec::with_capacity(panel.len());
            for j in panel.clone() {
                let (below, others) = columns[j * height..].split_at_mut(height);
                let row = &mut self.scaled[j * width..][j..panel.end];
                let squares = dot(below, below);
                if squares < f64::MIN_POSITIVE / f64::EPSILON {
                    mirrors.push((0.0, 0.0));
                    continue;
                }
                let length = (row[0] * row[0] + squares).sqrt().copysign(row[0]);
                let top = row[0] + length;
                let strength = -1.0 / (length * top);
                row[0] = -length;
                for (above, column) in row[1..].iter_mut().zip(others.chunks_exact_mut(height)) {
                    let share = strength * (top * *above + dot(below, column));
                    *above += share * top;
                    add_scaled(column, share, below);
                }
                mirrors.push((top, strength));
            }
            if !later.is_empty() {
                let normals = &columns[panel.start * height..];
                let rows = self.scaled[panel.start * width..].chunks_exact_mut(width);
                reflect(&mirrors, normals, rows, later);
            }
        }
    }

    /// R, as features and targets.
    pub fn stand_in(&self) -> (Table<'static>, Vec<f64>) {
        let p = self.sizes.len() - 1;
        let (mut numbers, mut y) = (Vec::with_capacity((p + 1) * p), Vec::new());
        for row in self.scaled.chunks_exact(p + 1) {
            numbers.extend((0..p).map(|j| row[j] * unit(self.sizes[j])));
            y.push(row[p] * unit(self.sizes[p]));
        }
        (Table::owning(numbers, p), y)
    }

    /// The least-squares weights, where the triangle stands for `n` rows.
    pub fn weights(&self, n: usize) -> Result<Vec<f64>> {
        let (p, width) = (self.sizes.len() - 1, self.sizes.len());
        let negligible = 4.0 * f64::EPSILON * (n * p) as f64;
        for (j, &size) in self.sizes[..p].iter().enumerate() {
            ensure!(
                self.scaled[j * width + j].abs() > negligible * (size / unit(size)),
                "column {j} is a combination of the columns before it, to within rounding"
            );
        }
        let mut weights = vec![0.0; p];
        for (j, row) in self.scaled.chunks_exact(width).take(p).enumerate().rev() {
            weights[j] = (row[p] - dot(&row[j + 1..], &weights[j + 1..])) / row[j];
        }
        for (weight, &size) in weights.iter_mut().zip(&self.sizes) {
            *weight = *weight * unit(self.sizes[p]) / unit(size);
        }
        ensure!(
            weights.iter().all(|w| w.is_finite()),
            "the weights are too large for f64"
        );
        Ok(weights)
    }
}

/// Applies a panel's mirrors, in order, to the block's `later` columns and to the ends of `rows`.
fn reflect<'a>(
    mirrors: &[(f64, f64)],
    normals: &[f64],
    rows: impl Iterator<Item = &'a mut [f64]>,
    later: &mut [f64],
) {
    let (k, height) = (mirrors.len(), normals.len() / mirrors.len());
    let n = later.len() / height;
    let normal = |i: usize| &normals[i * height..][..height];
    let (by_rows, by_columns) = ([height, 1], [1, height]);
    let mut shares = vec![0.0; k * n];
    let sums = (&mut shares[..], [n, 1]);
    add_product(
        [k, height, n],
        sums,
        1.0,
        (normals, by_rows),
        (later, by_columns),
    );
    for (i, (&(top, strength), row)) in mirrors.iter().zip(rows).enumerate() {
        let (earlier, shares) = shares[..(i + 1) * n].split_at_mut(i * n);
        // The columns have moved along each earlier normal by now.
        for (before, moved) in earlier.chunks_exact(n).enumerate() {
            add_scaled(shares, dot(normal(i), normal(before)), moved);
        }
        for (share, above) in shares.iter_mut().rev().zip(row.iter_mut().rev()) {
            *share = strength * (top * *above + *share);
            *above += *share * top;
        }
    }
    add_product(
        [height, k, n],
        (later, by_columns),
        1.0,
        (normals, by_columns),
        (&shares, [n, 1]),
    );
}
