//! Lesson 23 with plain powers of the standardised year, and the normal equations.

use std::f64::consts::PI;

use anyhow::{Result, bail};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Scaler, column, matrix, solve, values};

pub fn parse(csv: &str) -> Result<Dataset> {
    let mut rows: Vec<(f64, f64)> = Vec::new();
    for line in csv.split_whitespace().filter(|l| !l.starts_with("date")) {
        match line.rsplitn(3, ',').collect::<Vec<_>>()[..] {
            ["", _, _] => {}
            [co2, year, _] => rows.push((year.parse()?, co2.parse()?)),
            _ => bail!("{line} does not have three fields"),
        }
    }
    let (x, y): (Vec<f64>, Vec<f64>) = rows.into_iter().unzip();
    let (x, y) = (column(&x)?, column(&y)?);
    Ok(Dataset { x, y })
}

pub fn split(data: &Dataset, year: f64) -> Result<(Dataset, Dataset)> {
    let cut = values(&data.x)?.partition_point(|&t| t < year);
    let part = |start, length| -> Result<Dataset> {
        Ok(Dataset {
            x: data.x.narrow(0, start, length)?,
            y: data.y.narrow(0, start, length)?,
        })
    };
    Ok((part(0, cut)?, part(cut, data.x.dim(0)? - cut)?))
}

fn design(years: &Tensor, scaler: &Scaler, degree: usize) -> Result<Tensor> {
    let mut numbers = Vec::new();
    for (year, z) in values(years)?.iter().zip(values(&scaler.apply(years)?)?) {
        let (sin, cos) = (2.0 * PI * year.fract()).sin_cos();
        numbers.extend([cos, sin]);
        numbers.extend((0..=degree).map(|k| z.powi(k as i32)));
    }
    matrix(&numbers, years.dim(0)?, degree + 3)
}

pub fn forecast(train: &Dataset, degree: usize, years: &Tensor) -> Result<Tensor> {
    let scaler = Scaler::fit(&train.x)?;
    let a = design(&train.x, &scaler, degree)?;
    let weights = solve(&a.t()?.matmul(&a)?, &a.t()?.matmul(&train.y)?)?;
    Ok(design(years, &scaler, degree)?.matmul(&weights)?)
}

pub fn plot(past: &Dataset, future: &Dataset, curves: &[(usize, Dataset)]) -> Result<Figure> {
    let mut figure = Figure::new("Mauna Loa").x_label("t").y_label("ppm");
    for (degree, Dataset { x, y }) in curves {
        figure = figure.with(Series::line(Role::Fit(*degree), &values(x)?, &values(y)?));
    }
    for (role, Dataset { x, y }) in [(Role::TestData, future), (Role::Data, past)] {
        figure = figure.with(Series::points(role, &values(x)?, &values(y)?));
    }
    Ok(figure)
}

fn main() {}
