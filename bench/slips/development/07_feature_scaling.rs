use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Scaler, column, matrix, values, with_ones};

pub fn fit_scaler(columns: &Tensor) -> Result<Scaler> {
    let rows = columns.to_vec2::<f64>()?;
    let n = rows.len();
    let k = rows[0].len();
    let mut means = Vec::new();
    let mut scales = Vec::new();
    for j in 0..k {
        let mut sum = 0.0;
        for i in 0..n {
            sum += rows[i][j];
        }
        let mean = sum / n as f64;
        let mut squares = 0.0;
        for i in 0..n {
            let diff = rows[i][j] - mean;
            squares += diff * diff;
        }
        let mut deviation = (squares / n as f64).sqrt();
        if deviation == 0.0 {
            deviation = 1.0;
        }
        means.push(mean);
        scales.push(deviation);
    }
    Ok(Scaler {
        mean: matrix(&means, 1, k)?,
        scale: matrix(&scales, 1, k)?,
    })
}

fn apply(part: &Tensor, scaler: &Scaler) -> Result<Tensor> {
    let centred = part.broadcast_sub(&scaler.mean)?;
    let scaled = centred.broadcast_div(&scaler.scale)?;
    Ok(scaled)
}

pub fn standardise(train: &Tensor, test: &Tensor) -> Result<(Tensor, Tensor)> {
    let count = train.dim(1)? - 1;
    let train_rest = train.narrow(1, 1, count)?;
    let test_rest = test.narrow(1, 1, count)?;
    let scaler = fit_scaler(&train_rest)?;
    let new_train = apply(&train_rest, &scaler)?;
    let new_test = apply(&test_rest, &scaler)?;
    Ok((with_ones(&new_train)?, with_ones(&new_test)?))
}

pub fn unscale(weights: &Tensor, scaler: &Scaler) -> Result<Tensor> {
    let v = values(weights)?;
    let mu = values(&scaler.mean)?;
    let s = values(&scaler.scale)?;
    let mut w = v.clone();
    for j in 1..v.len() {
        w[j] = v[j] / s[j - 1];
        w[0] -= w[j] * mu[j - 1];
    }
    column(&w)
}

pub fn plot(path: &[[f64; 2]], best: [f64; 2]) -> Result<Figure> {
    let mut intercepts = Vec::new();
    let mut slopes = Vec::new();
    for point in path {
        intercepts.push(point[0]);
        slopes.push(point[1]);
    }
    let figure = Figure::new("Path")
        .x_label("intercept")
        .y_label("slope")
        .with(Series::line(Role::named("path"), &intercepts, &slopes))
        .with(Series::points(
            Role::named("minimum"),
            &[best[0]],
            &[best[1]],
        ));
    Ok(figure)
}
