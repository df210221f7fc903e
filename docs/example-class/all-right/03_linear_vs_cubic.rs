use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{DATA_A, Dataset, gradient_descent, mse, powers, values};

pub fn fit(data: &Dataset, degree: usize, rate: f64, epochs: usize) -> Result<Tensor> {
    let features = powers(&data.x, degree)?;
    Ok(gradient_descent(&features, &data.y, rate, epochs)?.weights)
}

pub fn predict(weights: &Tensor, x: &Tensor) -> Result<Tensor> {
    let degree = weights.dim(0)? - 1;
    Ok(powers(x, degree)?.matmul(weights)?)
}

pub fn compare(train: &Dataset, test: &Dataset, rate: f64, epochs: usize) -> Result<(f64, f64)> {
    let line = fit(train, 1, rate, epochs)?;
    let cubic = fit(train, 3, rate, epochs)?;
    let error = |weights: &Tensor| mse(&predict(weights, &test.x)?, &test.y);
    Ok((error(&line)?, error(&cubic)?))
}

pub fn plot(x: &[f64], y: &[f64], truth: &[f64], line: &[f64], cubic: &[f64]) -> Result<Figure> {
    let mut order: Vec<usize> = (0..x.len()).collect();
    order.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
    let sorted = |column: &[f64]| -> Vec<f64> { order.iter().map(|&i| column[i]).collect() };
    let curve = |role, y| Series::line(role, &sorted(x), &sorted(y));
    Ok(Figure::new("A line cannot bend")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, x, y))
        .with(curve(Role::Truth, truth))
        .with(curve(Role::Fit(1), line))
        .with(curve(Role::Fit(3), cubic)))
}
