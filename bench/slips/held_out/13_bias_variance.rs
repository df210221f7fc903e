use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, mse};

pub fn many_fits(samples: &[Dataset], degree: usize, x: &Tensor) -> Result<Tensor> {
    let mut columns = Vec::new();
    for s in 0..samples.len() {
        let fit = Polynomial::fit(&samples[s].x, &samples[s].y, degree)?;
        columns.push(fit.predict(x)?);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

pub fn variance(predictions: &Tensor) -> Result<f64> {
    let rows = predictions.to_vec2::<f64>()?;
    let mut total = 0.0;
    for row in &rows {
        let count = row.len() as f64;
        let mean = row.iter().sum::<f64>() / count;
        let mut squares = 0.0;
        for value in row {
            squares += (value - mean) * (value - mean);
        }
        total += squares / count;
    }
    Ok(total / rows.len() as f64)
}

pub fn bias_and_error(predictions: &Tensor, truth: &Tensor, y: &Tensor) -> Result<(f64, f64)> {
    let average = predictions.mean_keepdim(1)?;
    let bias = mse(&average, truth)?;
    let m = predictions.dim(1)?;
    let mut error = 0.0;
    for j in 0..m {
        let one_fit = predictions.narrow(1, j, 1)?;
        error += mse(&one_fit, y)?;
    }
    Ok((bias, error / m as f64))
}

pub fn plot(
    degrees: &[usize],
    bias_squared: &[f64],
    variance: &[f64],
    sigma: f64,
) -> Result<Figure> {
    let mut xs = Vec::new();
    let mut sums = Vec::new();
    for i in 0..degrees.len() {
        xs.push(degrees[i] as f64);
        sums.push(bias_squared[i] + variance[i] + sigma * sigma);
    }
    Ok(Figure::new("Bias and variance")
        .x_label("degree")
        .y_label("error")
        .with(Series::line(Role::named("bias squared"), &xs, bias_squared))
        .with(Series::line(Role::named("variance"), &xs, variance))
        .with(Series::line(Role::named("sum"), &xs, &sums)))
}
