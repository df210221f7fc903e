use std::f64::consts::TAU;

use anyhow::{Context, Result};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, chebyshev, column, least_squares, values};

pub fn parse(csv: &str) -> Result<Dataset> {
    let mut years = Vec::new();
    let mut readings = Vec::new();
    for line in csv.lines().skip(1) {
        let fields: Vec<&str> = line.split(',').collect();
        if fields[2].is_empty() {
            continue;
        }
        let year = fields[1].parse::<f64>().context("bad year")?;
        let co2 = fields[2].parse::<f64>().context("bad co2")?;
        years.push(year);
        readings.push(co2);
    }
    Ok(Dataset {
        x: column(&years)?,
        y: column(&readings)?,
    })
}

pub fn split(data: &Dataset, year: f64) -> Result<(Dataset, Dataset)> {
    let xs = values(&data.x)?;
    let mut before = Vec::new();
    let mut after = Vec::new();
    for i in 0..xs.len() {
        if xs[i] < year {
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
    let later = make_features(years, interval, degree)?;
    Ok(later.matmul(&weights)?)
}

pub fn plot(past: &Dataset, future: &Dataset, curves: &[(usize, Dataset)]) -> Result<Figure> {
    let old = Series::points(Role::Data, &values(&past.x)?, &values(&past.y)?);
    let new = Series::points(Role::TestData, &values(&future.x)?, &values(&future.y)?);
    let mut figure = Figure::new("CO2").x_label("year").y_label("ppm");
    figure = figure.with(old).with(new);
    for (degree, curve) in curves {
        let line = Series::line(Role::Fit(*degree), &values(&curve.x)?, &values(&curve.y)?);
        figure = figure.with(line);
    }
    Ok(figure)
}
