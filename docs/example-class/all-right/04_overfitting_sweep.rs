use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{
    DATA_A, Dataset, Diagnosis, Polynomial, Recipe, gradient_descent, mse, powers, values,
};

pub fn descent_sweep(
    data: &Dataset,
    degrees: &[usize],
    rate: f64,
    epochs: usize,
) -> Result<Vec<Vec<f64>>> {
    let mut curves = Vec::new();
    for &degree in degrees {
        let features = powers(&data.x, degree)?;
        curves.push(gradient_descent(&features, &data.y, rate, epochs)?.losses);
    }
    Ok(curves)
}

pub fn exact_sweep(train: &Dataset, test: &Dataset, degrees: &[usize]) -> Result<Vec<(f64, f64)>> {
    let mut errors = Vec::new();
    for &degree in degrees {
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        let error = |data: &Dataset| mse(&fit.predict(&data.x)?, &data.y);
        errors.push((error(train)?, error(test)?));
    }
    Ok(errors)
}

pub fn diagnose(train_error: f64, test_error: f64, sigma: f64) -> Result<Diagnosis> {
    let limit = 2.0 * sigma * sigma;
    Ok(if !train_error.is_finite() || !test_error.is_finite() {
        Diagnosis::Diverged
    } else if train_error > limit {
        Diagnosis::Underfit
    } else if test_error > limit {
        Diagnosis::Overfit
    } else {
        Diagnosis::Good
    })
}

pub fn plot(data: &Dataset, grid: &Dataset, fits: &[Polynomial]) -> Result<Figure> {
    let x = values(&grid.x)?;
    let mut figure = Figure::new("Degree 15 follows the noise")
        .x_label("x")
        .y_label("y")
        .y_range(-10.0, 30.0)
        .with(Series::points(
            Role::Data,
            &values(&data.x)?,
            &values(&data.y)?,
        ))
        .with(Series::line(Role::Truth, &x, &values(&grid.y)?));
    for fit in fits {
        let curve = values(&fit.predict(&grid.x)?)?;
        figure = figure.with(Series::line(Role::Fit(fit.degree()), &x, &curve));
    }
    Ok(figure)
}
