use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Diagnosis, Polynomial, gradient_descent, mse, powers, values};

pub fn descent_sweep(
    data: &Dataset,
    degrees: &[usize],
    rate: f64,
    epochs: usize,
) -> Result<Vec<Vec<f64>>> {
    let mut all = Vec::new();
    for i in 0..degrees.len() {
        let features = powers(&data.x, degrees[i])?;
        let run = gradient_descent(&features, &data.y, rate, epochs)?;
        all.push(run.losses);
    }
    Ok(all)
}

pub fn exact_sweep(train: &Dataset, test: &Dataset, degrees: &[usize]) -> Result<Vec<(f64, f64)>> {
    let mut errors = Vec::new();
    for &degree in degrees {
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        let on_train = mse(&fit.predict(&train.x)?, &train.y)?;
        let on_test = mse(&fit.predict(&test.x)?, &test.y)?;
        errors.push((on_train, on_test));
    }
    Ok(errors)
}

pub fn diagnose(train_error: f64, test_error: f64, sigma: f64) -> Result<Diagnosis> {
    let limit = 2.0 * sigma * sigma;
    if !train_error.is_finite() || !test_error.is_finite() {
        return Ok(Diagnosis::Diverged);
    }
    if train_error > limit {
        return Ok(Diagnosis::Underfit);
    }
    if test_error > limit {
        return Ok(Diagnosis::Overfit);
    }
    Ok(Diagnosis::Good)
}

pub fn plot(data: &Dataset, grid: &Dataset, fits: &[Polynomial]) -> Result<Figure> {
    let xs = values(&data.x)?;
    let ys = values(&data.y)?;
    let grid_x = values(&grid.x)?;
    let mut figure = Figure::new("Fits").x_label("x").y_label("y");
    figure = figure.with(Series::points(Role::Data, &xs, &ys));
    figure = figure.with(Series::line(Role::Truth, &grid_x, &values(&grid.y)?));
    for i in 0..fits.len() {
        let curve = values(&fits[i].predict(&grid.x)?)?;
        figure = figure.with(Series::line(Role::Fit(fits[i].degree()), &grid_x, &curve));
    }
    Ok(figure.y_range(-10.0, 30.0))
}
