//! Lesson 14 on plain numbers, with the normal equations.

use anyhow::{Result, bail};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, Polynomial, matrix, solve, values};

pub fn derived_features(x: &Tensor) -> Result<Tensor> {
    let numbers: Vec<f64> = values(x)?
        .iter()
        .flat_map(|x| [1.0, x.powf(0.5), x.sin()])
        .collect();
    if numbers.iter().any(|number| number.is_nan()) {
        bail!("negative input");
    }
    matrix(&numbers, numbers.len() / 3, 3)
}

pub fn fit_and_predict(train: &Dataset, new_x: &Tensor) -> Result<(Tensor, Tensor)> {
    let a = derived_features(&train.x)?;
    let w = solve(&a.t()?.matmul(&a)?, &a.t()?.matmul(&train.y)?)?;
    let terms = derived_features(new_x)?.broadcast_mul(&w.t()?)?;
    Ok((w, terms.sum_keepdim(1)?))
}

pub fn inside_and_outside(
    prediction: &Tensor,
    test: &Dataset,
    seen: Interval,
) -> Result<(f64, f64)> {
    let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
    for (x, miss) in values(&test.x)?
        .iter()
        .zip(values(&(&test.y - prediction)?)?)
    {
        let group = usize::from(!(seen.low..=seen.high).contains(x));
        sums[group] += miss * miss;
        counts[group] += 1.0;
    }
    Ok((sums[0] / counts[0], sums[1] / counts[1]))
}

pub fn plot(
    train: &Dataset,
    grid: &Tensor,
    derived: &Tensor,
    rival: &Polynomial,
) -> Result<Figure> {
    let mut figure = Figure::new("Beyond").x_label("input").y_label("output");
    for (role, y) in [
        (Role::Fit(rival.degree()), &rival.predict(grid)?),
        (Role::named("derived features"), derived),
    ] {
        figure = figure.with(Series::line(role, &values(grid)?, &values(y)?));
    }
    Ok(figure.with(Series::points(
        Role::Data,
        &values(&train.x)?,
        &values(&train.y)?,
    )))
}

fn main() {}
