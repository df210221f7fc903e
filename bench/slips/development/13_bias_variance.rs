use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, mse};

pub fn many_fits(samples: &[Dataset], degree: usize, x: &Tensor) -> Result<Tensor> {
    let mut columns = Vec::new();
    for i in 0..samples.len() {
        let sample = &samples[i];
        let fit = Polynomial::fit(&sample.x, &sample.y, degree)?;
        columns.push(fit.predict(x)?);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

pub fn variance(predictions: &Tensor) -> Result<f64> {
    let rows = predictions.to_vec2::<f64>()?;
    let n = rows.len();
    let m = rows[0].len();
    let mut total = 0.0;
    for i in 0..n {
        let mut sum = 0.0;
        for j in 0..m {
            sum += rows[i][j];
        }
        let mean = sum / m as f64;
        let mut squares = 0.0;
        for j in 0..m {
            squares += (rows[i][j] - mean).powi(2);
        }
        total += squares / m as f64;
    }
    Ok(total / n as f64)
}

pub fn bias_and_error(predictions: &Tensor, truth: &Tensor, y: &Tensor) -> Result<(f64, f64)> {
    let average = predictions.mean_keepdim(1)?;
    let bias = mse(&average, truth)?;
    let misses = predictions.broadcast_sub(y)?;
    let error = misses.sqr()?.mean_all()?.to_scalar::<f64>()?;
    Ok((bias, error))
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
    let figure = Figure::new("Bias and variance")
        .x_label("degree")
        .y_label("error")
        .with(Series::line(Role::named("bias squared"), &xs, bias_squared))
        .with(Series::line(Role::named("variance"), &xs, variance))
        .with(Series::line(Role::named("sum"), &xs, &sums));
    Ok(figure)
}
