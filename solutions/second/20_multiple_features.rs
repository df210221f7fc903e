//! Lesson 20 by recursion, plain loops and Pascal's triangle.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Surface, column, matrix, values};

fn grow(term: Vec<usize>, inputs: std::ops::Range<usize>, room: usize) -> Vec<Vec<usize>> {
    let mut found = vec![term.clone()];
    for input in inputs.clone().rev().filter(|_| room > 0) {
        let mut longer = term.clone();
        longer.push(input);
        found.extend(grow(longer, input..inputs.end, room - 1));
    }
    found
}

pub fn terms(inputs: usize, degree: usize) -> Result<Vec<Vec<usize>>> {
    let mut found = grow(vec![], 0..inputs, degree);
    found.sort_by_key(|term| (term.len(), term.clone()));
    Ok(found)
}

pub fn features(x: &Tensor, terms: &[Vec<usize>]) -> Result<Tensor> {
    let mut numbers = Vec::new();
    for row in x.to_vec2::<f64>()? {
        for term in terms {
            let exponent = |j| term.iter().filter(|&&input| input == j).count() as i32;
            numbers.push((0..row.len()).map(|j| row[j].powi(exponent(j))).product());
        }
    }
    matrix(&numbers, x.dim(0)?, terms.len())
}

pub fn term_count(inputs: usize, degree: usize) -> Result<usize> {
    let mut counts = vec![1; degree + 1];
    for _ in 0..inputs {
        for d in 1..=degree {
            counts[d] += counts[d - 1];
        }
    }
    Ok(counts[degree])
}

pub fn plot(surface: &Surface, grid: &[f64], levels: &[f64]) -> Result<Figure> {
    let mut figure = Figure::new("Cakes").x_label("time").y_label("score");
    for i in (0..levels.len()).rev() {
        let held = column(&vec![levels[i]; grid.len()])?;
        let y = surface.predict(&Tensor::cat(&[column(grid)?, held], 1)?)?;
        figure = figure.with(Series::line(Role::numbered("slice", i), grid, &values(&y)?));
    }
    Ok(figure)
}

fn main() {}
