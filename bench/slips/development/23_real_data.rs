use std::f64::consts::TAU;

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, chebyshev, column, least_squares, values};

pub fn parse(csv: &str) -> Result<Dataset> {
    let mut xs = Vec::new();
    let mut ys = Vec::new();
    for line in csv.lines().skip(1) {
        let fields: Vec<&str> = line.split(',').collect();
        if fields[2].is_empty() {
            continue;
        }
        let year = fields[1].parse::<f64>().context("bad year")?;
        let co2 = fields[2].parse::<f64>().context("bad co2")?;
        xs.push(year);
        ys.push(co2);
    }
    Ok(Dataset {
        x: column(&xs)?,
        y: column(&ys)?,
    })
}

pub fn split(data: &Dataset, year: f64) -> Result<(Dataset, Dataset)> {
    let dates = values(&data.x)?;
    let mut before = Vec::new();
    let mut after = Vec::new();
    for i in 0..dates.len() {
        if dates[i] < year {
            before.push(i);
        } else {
            after.push(i);
        }
    }
    Ok((data.take(&before)?, data.take(&after)?))
}

fn make_features(t: &Tensor, interval: Interval, degree: usize) -> Result<Tensor> {
    let mapped = interval.map(t)?;
    let trend = chebyshev(&mapped, degree)?;
    let angle = (t * TAU)?;
    Ok(Tensor::cat(&[trend, angle.sin()?, angle.cos()?], 1)?)
}

pub fn forecast(train: &Dataset, degree: usize, years: &Tensor) -> Result<Tensor> {
    let interval = Interval::of(&train.x)?;
    let features = make_features(&train.x, interval, degree)?;
    let weights = least_squares(&features, &train.y)?;
    let new_features = make_features(years, interval, degree)?;
    Ok(new_features.matmul(&weights)?)
}

pub fn plot(past: &Dataset, future: &Dataset, curves: &[(usize, Dataset)]) -> Result<Figure> {
    let past_x = values(&past.x)?;
    let past_y = values(&past.y)?;
    let future_x = values(&future.x)?;
    let future_y = values(&future.y)?;
    let mut figure = Figure::new("CO2").x_label("year").y_label("ppm");
    figure = figure.with(Series::points(Role::Data, &past_x, &past_y));
    figure = figure.with(Series::points(Role::TestData, &future_x, &future_y));
    for (degree, curve) in curves {
        let x = values(&curve.x)?;
        let y = values(&curve.y)?;
        figure = figure.with(Series::line(Role::Fit(*degree), &x, &y));
    }
    Ok(figure)
}
