use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, gradient_descent, mse, powers};

pub fn fit(data: &Dataset, degree: usize, rate: f64, epochs: usize) -> Result<Tensor> {
    let features = powers(&data.x, degree)?;
    let result = gradient_descent(&features, &data.y, rate, epochs)?;
    Ok(result.weights)
}

pub fn predict(weights: &Tensor, x: &Tensor) -> Result<Tensor> {
    let count = weights.dim(0)?;
    let matrix = powers(x, count - 1)?;
    Ok(matrix.matmul(weights)?)
}

pub fn compare(train: &Dataset, test: &Dataset, rate: f64, epochs: usize) -> Result<(f64, f64)> {
    let line_w = fit(train, 1, rate, epochs)?;
    let cubic_w = fit(train, 3, rate, epochs)?;
    let line_pred = predict(&line_w, &test.x)?;
    let cubic_pred = predict(&cubic_w, &test.x)?;
    let line_error = mse(&line_pred, &test.y)?;
    let cubic_error = mse(&cubic_pred, &test.y)?;
    Ok((line_error, cubic_error))
}

fn reorder(numbers: &[f64], order: &[usize]) -> Vec<f64> {
    let mut out = Vec::new();
    for i in 0..order.len() {
        out.push(numbers[order[i]]);
    }
    out
}

pub fn plot(x: &[f64], y: &[f64], truth: &[f64], line: &[f64], cubic: &[f64]) -> Result<Figure> {
    let mut order: Vec<usize> = (0..x.len()).collect();
    order.sort_by(|a, b| x[*a].total_cmp(&x[*b]));
    let xs = reorder(x, &order);
    let truths = reorder(truth, &order);
    let lines = reorder(line, &order);
    let cubics = reorder(cubic, &order);
    let figure = Figure::new("Line and cubic")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, x, y))
        .with(Series::line(Role::Truth, &xs, &truths))
        .with(Series::line(Role::Fit(1), &xs, &lines))
        .with(Series::line(Role::Fit(3), &xs, &cubics));
    Ok(figure)
}
