use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, least_squares, values};

pub fn to_unit(x: &Tensor, interval: Interval) -> Result<Tensor> {
    let middle = (interval.low + interval.high) / 2.0;
    let half = (interval.high - interval.low) / 2.0;
    let shifted = (x - middle)?;
    Ok((shifted / half)?)
}

pub fn chebyshev_features(t: &Tensor, degree: usize) -> Result<Tensor> {
    let mut columns = vec![t.ones_like()?];
    if degree >= 1 {
        columns.push(t.clone());
    }
    for k in 2..=degree {
        let two_t = (t * 2.0)?;
        let product = (&two_t * &columns[k - 1])?;
        let next = (&product - &columns[k - 2])?;
        columns.push(next);
    }
    Ok(Tensor::cat(&columns, 1)?)
}

pub fn fit_and_predict(train: &Dataset, degree: usize, new_x: &Tensor) -> Result<Tensor> {
    let interval = Interval::of(&train.x)?;
    let t = to_unit(&train.x, interval)?;
    let features = chebyshev_features(&t, degree)?;
    let weights = least_squares(&features, &train.y)?;
    let new_t = to_unit(new_x, interval)?;
    let new_features = chebyshev_features(&new_t, degree)?;
    Ok(new_features.matmul(&weights)?)
}

pub fn plot(x: &Tensor, features: &Tensor) -> Result<Figure> {
    let xs = values(x)?;
    let mut figure = Figure::new("Columns").x_label("x").y_label("value");
    for k in 0..features.dim(1)? {
        let ys = values(&features.narrow(1, k, 1)?)?;
        figure = figure.with(Series::line(Role::numbered("column", k), &xs, &ys));
    }
    Ok(figure)
}
