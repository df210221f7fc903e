use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Surface, matrix, values};

pub fn terms(inputs: usize, degree: usize) -> Result<Vec<Vec<usize>>> {
    let mut all: Vec<Vec<usize>> = vec![vec![]];
    let mut previous: Vec<Vec<usize>> = vec![vec![]];
    for _ in 0..degree {
        let mut longer = Vec::new();
        for term in &previous {
            let first = match term.last() {
                Some(last) => *last,
                None => 0,
            };
            for input in first..inputs {
                let mut new_term = term.clone();
                new_term.push(input);
                longer.push(new_term);
            }
        }
        all.extend(longer.clone());
        previous = longer;
    }
    Ok(all)
}

pub fn features(x: &Tensor, terms: &[Vec<usize>]) -> Result<Tensor> {
    let rows = x.to_vec2::<f64>()?;
    let mut cells = Vec::new();
    for i in 0..rows.len() {
        for term in terms {
            let mut product = 1.0;
            for j in 0..term.len() {
                product *= rows[i][term[j]];
            }
            cells.push(product);
        }
    }
    matrix(&cells, rows.len(), terms.len())
}

pub fn term_count(inputs: usize, degree: usize) -> Result<usize> {
    let mut count = 1;
    for d in 1..=degree {
        count = count * (inputs + d) / d;
    }
    Ok(count)
}

pub fn plot(surface: &Surface, grid: &[f64], levels: &[f64]) -> Result<Figure> {
    let mut figure = Figure::new("Slices").x_label("time").y_label("score");
    for i in 0..levels.len() {
        let mut pairs = Vec::new();
        for a in grid {
            pairs.push(*a);
            pairs.push(levels[i]);
        }
        let at = matrix(&pairs, grid.len(), 2)?;
        let ys = values(&surface.predict(&at)?)?;
        figure = figure.with(Series::line(Role::numbered("slice", i), grid, &ys));
    }
    Ok(figure)
}
