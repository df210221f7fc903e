use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use figure::{Figure, Role, Series};
use polyreg::{Surface, matrix, values};

pub fn terms(inputs: usize, degree: usize) -> Result<Vec<Vec<usize>>> {
    let mut all: Vec<Vec<usize>> = vec![vec![]];
    let mut previous: Vec<Vec<usize>> = vec![vec![]];
    for _ in 0..degree {
        let mut next = Vec::new();
        for term in &previous {
            let from = match term.last() {
                Some(last) => *last,
                None => 0,
            };
            for input in from..inputs {
                let mut longer = term.clone();
                longer.push(input);
                next.push(longer);
            }
        }
        all.extend(next.clone());
        previous = next;
    }
    Ok(all)
}

pub fn features(x: &Tensor, terms: &[Vec<usize>]) -> Result<Tensor> {
    let n = x.dim(0)?;
    let mut columns = Vec::new();
    for term in terms {
        let mut product = Tensor::ones((n, 1), DType::F64, &Device::Cpu)?;
        for i in 0..term.len() {
            let factor = x.narrow(1, term[i], 1)?;
            product = (product * factor)?;
        }
        columns.push(product);
    }
    Ok(Tensor::cat(&columns, 1)?)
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
        let mut numbers = Vec::new();
        for &a in grid {
            numbers.push(a);
            numbers.push(levels[i]);
        }
        let rows = matrix(&numbers, grid.len(), 2)?;
        let ys = values(&surface.predict(&rows)?)?;
        figure = figure.with(Series::line(Role::numbered("slice", i), grid, &ys));
    }
    Ok(figure)
}
