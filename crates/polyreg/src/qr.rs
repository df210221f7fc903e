//! The least-squares solver: Householder QR.
//!
//! A reflection changes no length, so it does not change the sum of squared residuals. A sequence
//! of reflections turns the n rows of `[X y]` into a small upper triangle R. The best weights for
//! R are also the best for the data, and back substitution finds them.

use std::iter::zip;

use anyhow::Result;

use crate::fast::{BLOCK_ROWS, WORTH_A_THREAD, add_scaled, column_sizes, dot, for_each, transpose};
use crate::rounding::{ensure_independent, largest_size, power_of_two};
use crate::{elimination::back_substitute, input::Matrix};

/// The weights with the least squared error. `features` has at least as many rows as columns.
pub fn best_weights(features: &Matrix, y: &[f64]) -> Result<Vec<f64>> {
    let (n, p) = (features.height, features.width);
    let mut sizes = column_sizes(&features.numbers, p);
    sizes.push(largest_size(y));
    let units: Vec<f64> = sizes.iter().map(|&size| power_of_two(size)).collect();
    let triangle = triangle(features, y, &units);
    for (j, row) in triangle.iter().enumerate() {
        ensure_independent(j, row[j], sizes[j] / units[j], n * p)?;
    }
    let mut weights = back_substitute(&triangle);
    for (weight, unit) in weights.iter_mut().zip(&units) {
        // Convert back to the original units, in an order that does not overflow on the way.
        *weight = match units[p] / unit {
            ratio if ratio.is_normal() => *weight * ratio,
            _ => *weight * units[p] / unit,
        };
    }
    Ok(weights)
}

/// The first p rows of R, for `[X y]` with each column divided by its entry in `units`.
fn triangle(features: &Matrix, y: &[f64], units: &[f64]) -> Vec<Vec<f64>> {
    let p = features.width;
    // Each part of a long matrix gets a triangle of its own, so that threads can share the work.
    let rows = (WORTH_A_THREAD / p).max(8 * p);
    let parts = zip(features.numbers.chunks(rows * p), y.chunks(rows));
    let mut triangles = vec![vec![vec![0.0; p + 1]; p]; parts.len()];
    for_each(zip(&mut triangles, parts), |(triangle, (rows, y))| {
        add_rows(triangle, rows, y, units);
    });
    let mut triangle = triangles.remove(0);
    for other in triangles {
        let mut block = vec![0.0; p * (p + 1)];
        transpose(&other.concat(), p + 1, &mut block);
        reflect_into(&mut triangle, &mut block, p);
    }
    triangle
}

/// Reflects these rows and their targets into `triangle`, with each column divided by its unit.
fn add_rows(triangle: &mut [Vec<f64>], rows: &[f64], y: &[f64], units: &[f64]) {
    let p = triangle.len();
    let mut buffer = vec![0.0; y.len().min(BLOCK_ROWS) * (p + 1) + 8];
    // Vector instructions are fastest on numbers that start at the edge of a cache line.
    let start = buffer.as_ptr().align_offset(64).min(8);
    for (rows, y) in zip(rows.chunks(BLOCK_ROWS * p), y.chunks(BLOCK_ROWS)) {
        let block = &mut buffer[start..][..rows.len() + y.len()];
        transpose(rows, p, block);
        block[rows.len()..].copy_from_slice(y);
        for (column, unit) in zip(block.chunks_exact_mut(y.len()), units) {
            let factor = 1.0 / unit;
            column.iter_mut().for_each(|number| *number *= factor);
        }
        reflect_into(triangle, block, y.len());
    }
}

/// Updates `triangle` so that it also accounts for the `height` rows of `block`.
///
/// Think of the block as standing below the triangle. It is stored column by column. Reflection j
/// makes the block's column j zero, and changes only row j of the triangle.
fn reflect_into(triangle: &mut [Vec<f64>], block: &mut [f64], height: usize) {
    for (j, row) in triangle.iter_mut().enumerate() {
        let (column, later_columns) = block[j * height..].split_at_mut(height);
        let squares = dot(column, column);
        if squares < f64::MIN_POSITIVE / f64::EPSILON {
            continue;
        }
        // The reflection is along the vector v: the number `top`, and below it `column`.
        let length = (row[j] * row[j] + squares).sqrt().copysign(row[j]);
        let top = row[j] + length;
        row[j] = -length;

        // It sends any other column c to c − 2 (v·c / v·v) v, where v·v = 2 · length · top.
        let factor = -1.0 / (length * top);
        let later_columns = later_columns.chunks_exact_mut(height);
        for (above, other) in row[j + 1..].iter_mut().zip(later_columns) {
            let multiple = factor * (top * *above + dot(column, other));
            *above += multiple * top;
            add_scaled(other, multiple, column);
        }
    }
}
