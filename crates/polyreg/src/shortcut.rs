//! A quicker way than QR for many columns that are far from dependent.
//!
//! Elimination takes half of QR's work, but may lose digits, above all on the normal equations.
//! Solving again for what the data say is still missing wins them back. Where it does not, there is
//! no answer from here, and QR takes over.

use std::ops::Range;

use crate::{
    eigen::pair,
    kernels::{add_product, add_scaled, dot, largest},
    table::{Table, blocks, blocks_of},
};

/// Up to this many columns, QR is as quick.
pub const FEW_COLUMNS: usize = 32;
const PANEL: usize = 16;
/// A pivot this far below its column's largest entry leaves too few digits to build on.
const WEAK_PIVOT: f64 = 1e-10;
/// After a correction this far below the weights, less error is left than QR would leave.
const SETTLED: f64 = 1e-9;
/// The product of two numbers below this may lose digits to underflow.
const TINY: f64 = 1e-100;
const MAX_ROUNDS: usize = 4;

/// The weights that minimise `Σ residual² + penalty Σ wⱼ²`, for `j ≥ 1`.
pub fn least_squares(features: &Table, y: &[f64], penalty: f64) -> Option<Vec<f64>> {
    let p = features.columns;
    let mut normal = gram(features, &|_, _| ());
    let mut lengths = Vec::with_capacity(p);
    for (j, row) in normal.chunks_exact_mut(p).enumerate() {
        row[j] += if j > 0 { penalty } else { 0.0 };
        // Each equation is divided by its column's length, so that no pivot depends on units.
        let length = Some(row[j].sqrt()).filter(|&length| length > TINY)?;
        row.iter_mut().for_each(|entry| *entry /= length);
        lengths.push(length);
    }
    refine(&Table::owning(normal, p), &|weights| {
        let (_, mut slopes) = features.squares_and_slopes(y, weights);
        add_scaled(&mut slopes[1..], penalty, &weights[1..]);
        slopes.iter().zip(&lengths).map(|(s, l)| -s / l).collect()
    })
}

pub fn solve(a: &Table, b: &[f64]) -> Option<Vec<f64>> {
    refine(a, &|weights| {
        let rows = a.each_row().zip(b);
        rows.map(|(row, b)| b - dot(row, weights)).collect()
    })
}

/// `XᵀX`, row by row, where X is the table after `adjust` has been given each block of its rows.
pub fn gram(table: &Table, adjust: &(dyn Fn(Range<usize>, &mut [f64]) + Sync)) -> Vec<f64> {
    let p = table.columns;
    let mut parts = table.in_tall_parts(|part| {
        let (mut gram, mut block) = (vec![0.0; p * p], Vec::new());
        for rows in blocks_of(part, 256) {
            block.clear();
            block.extend_from_slice(table.slice(rows.clone()));
            adjust(rows.clone(), &mut block);
            // Each panel of rows starts at the diagonal, since the rest is a mirror image.
            for panel in blocks(p, 48) {
                let (j, shape) = (panel.start, [panel.len(), rows.len(), p - panel.start]);
                let (sums, columns) = ((&mut gram[j * p + j..], [p, 1]), &block[j..]);
                add_product(shape, sums, 1.0, (columns, [1, p]), (columns, [p, 1]));
            }
        }
        gram
    });
    let mut gram = parts.swap_remove(0);
    (parts.iter()).for_each(|part| add_scaled(&mut gram, 1.0, part));
    (0..p).for_each(|i| (0..i).for_each(|j| gram[i * p + j] = gram[j * p + i]));
    gram
}

/// The weights at which nothing is `missing`. That falls by `a` times any step in the weights.
fn refine(a: &Table, missing: &dyn Fn(&[f64]) -> Vec<f64>) -> Option<Vec<f64>> {
    let (p, sizes, mut a) = (a.columns, a.sizes(), a.numbers.to_vec());
    let order = eliminate(&mut a, &sizes)?;
    let size = |w: &[f64]| (w.iter().zip(&sizes)).fold(0.0, |sum, (w, size)| sum + w.abs() * size);
    let mut weights = vec![0.0; p];
    for _ in 0..MAX_ROUNDS {
        let missing = missing(&weights);
        let mut step: Vec<f64> = order.iter().map(|&i| missing[i]).collect();
        for (i, row) in a.chunks_exact(p).enumerate() {
            step[i] -= dot(&row[..i], &step);
        }
        for (i, row) in a.chunks_exact(p).enumerate().rev() {
            step[i] = (step[i] - dot(&row[i + 1..], &step[i + 1..])) / row[i];
        }
        add_scaled(&mut weights, 1.0, &step);
        if (size(&step) + TINY) / size(&weights) <= SETTLED {
            return Some(weights);
        }
    }
    None
}

/// Gaussian elimination, which leaves L below `a`'s diagonal and U on and above it. Returns the
/// order that it put the rows in.
fn eliminate(a: &mut [f64], sizes: &[f64]) -> Option<Vec<usize>> {
    let p = sizes.len();
    let mut order: Vec<usize> = (0..p).collect();
    for panel in blocks(p, PANEL) {
        let (start, end, height) = (panel.start, panel.end, p - panel.start);
        // The panel is worked on in a copy, column by column.
        let mut columns = Vec::with_capacity(panel.len() * height);
        let rows = a[start * p..].chunks_exact(p);
        (panel.clone()).for_each(|j| columns.extend(rows.clone().map(|row| row[j])));
        for j in 0..panel.len() {
            let candidates = &columns[j * height..][j..height];
            let strength =
                Some(largest(candidates)).filter(|&it| it > WEAK_PIVOT * sizes[start + j])?;
            let best = j + candidates.iter().position(|it| it.abs() == strength)?;
            if best != j {
                (columns.chunks_exact_mut(height)).for_each(|column| column.swap(j, best));
                let (upper, lower) = pair(a, p, start + j, start + best);
                upper.swap_with_slice(lower);
                order.swap(start + j, start + best);
            }
            let (column, others) = columns[j * height..].split_at_mut(height);
            let (pivot, shares) = column[j..].split_first_mut()?;
            shares.iter_mut().for_each(|share| *share /= *pivot);
            for other in others.chunks_exact_mut(height) {
                let above = other[j];
                add_scaled(&mut other[j + 1..], -above, shares);
            }
        }
        for (i, row) in a[start * p..].chunks_exact_mut(p).enumerate() {
            let entries = columns.chunks_exact(height).map(|column| column[i]);
            (row[start..end].iter_mut().zip(entries)).for_each(|(place, entry)| *place = entry);
        }
        if end == p {
            break;
        }
        // Now the columns to its right: in the panel's own rows, and then in all below.
        for i in panel.clone() {
            let (above, below) = a.split_at_mut(i * p);
            let (shares, rest) = below[..p].split_at_mut(end);
            (start..i).for_each(|j| add_scaled(rest, -shares[j], &above[j * p + end..]));
        }
        let (above, below) = a.split_at_mut(end * p);
        let lower = (&columns[panel.len()..], [1, height]);
        let upper = (&above[start * p + end..], [p, 1]);
        let shape = [p - end, panel.len(), p - end];
        add_product(shape, (&mut below[end..], [p, 1]), -1.0, lower, upper);
    }
    Some(order)
}
