//! A second answer to lesson 20, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Surface, matrix, values};

/// Every product of at most `degree` of the inputs `0..inputs`, once each.
///
/// A term lists the inputs that it multiplies, in rising order: `[0, 0, 1]` is a²b, and `[]` is the
/// constant. Shorter terms come first, and those of one length are in dictionary order. So two
/// inputs at degree 2 give `[], [0], [1], [0, 0], [0, 1], [1, 1]`.
pub fn terms(inputs: usize, degree: usize) -> Result<Vec<Vec<usize>>> {
    let mut all: Vec<Vec<usize>> = Vec::new();
    let mut pending = vec![Vec::new()];
    while let Some(term) = pending.pop() {
        if term.len() < degree {
            for input in term.last().copied().unwrap_or(0)..inputs {
                pending.push([term.as_slice(), &[input]].concat());
            }
        }
        all.push(term);
    }
    all.sort_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
    Ok(all)
}

/// The `(n, terms.len())` matrix with a column for each of `terms`, in their order, made from the
/// `(n, k)` inputs `x`. The empty term gives a column of ones.
pub fn features(x: &Tensor, terms: &[Vec<usize>]) -> Result<Tensor> {
    let rows = x.to_vec2::<f64>()?;
    let mut numbers = Vec::new();
    for term in terms {
        for row in &rows {
            numbers.push(term.iter().rev().map(|&j| row[j]).product::<f64>());
        }
    }
    Ok(matrix(&numbers, terms.len(), rows.len())?.t()?)
}

/// How many terms there are, the constant included. The count fits in a `usize`, but the
/// factorials in its formula need not.
pub fn term_count(inputs: usize, degree: usize) -> Result<usize> {
    let mut counts = vec![1_usize; degree + 1];
    for _ in 0..inputs {
        let mut total = 0;
        for count in &mut counts {
            total += *count;
            *count = total;
        }
    }
    Ok(counts[degree])
}

/// Slices through a surface in two inputs. Line `i` has `Role::numbered("slice", i)`, and shows the
/// prediction as input 0 runs through `grid`, with input 1 held at `levels[i]`. Label both axes.
pub fn plot(surface: &Surface, grid: &[f64], levels: &[f64]) -> Result<Figure> {
    let mut figure = Figure::new("Cakes").x_label("time").y_label("score");
    for (i, &level) in levels.iter().enumerate().rev() {
        let mut heights = Vec::new();
        for &a in grid {
            heights.extend(values(&surface.predict(&matrix(&[a, level], 1, 2)?)?)?);
        }
        let line = Series::line(Role::numbered("slice", i), grid, &heights);
        figure = figure.with(line.label(format!("oven {level}")));
    }
    Ok(figure)
}

fn main() {}
