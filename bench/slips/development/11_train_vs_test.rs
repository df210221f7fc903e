use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, mse, values};

pub fn split(data: &Dataset, order: &[usize], n_test: usize) -> Result<(Dataset, Dataset)> {
    let mut test_rows = Vec::new();
    let mut train_rows = Vec::new();
    for i in 0..order.len() {
        if i < n_test {
            test_rows.push(order[i]);
        } else {
            train_rows.push(order[i]);
        }
    }
    let train = data.take(&train_rows)?;
    let test = data.take(&test_rows)?;
    Ok((train, test))
}

pub fn both_errors(train: &Dataset, test: &Dataset, degree: usize) -> Result<(f64, f64)> {
    let model = Polynomial::fit(&train.x, &train.y, degree)?;
    let train_pred = model.predict(&train.x)?;
    let test_pred = model.predict(&test.x)?;
    let train_error = mse(&train_pred, &train.y)?;
    let test_error = mse(&test_pred, &test.y)?;
    Ok((train_error, test_error))
}

pub fn plot_fit(
    train: &Dataset,
    test: &Dataset,
    fit: &Polynomial,
    grid: &Tensor,
) -> Result<Figure> {
    let train_x = values(&train.x)?;
    let train_y = values(&train.y)?;
    let test_x = values(&test.x)?;
    let test_y = values(&test.y)?;
    let grid_x = values(grid)?;
    let curve = values(&fit.predict(grid)?)?;
    let figure = Figure::new("The fit")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, &train_x, &train_y))
        .with(Series::points(Role::TestData, &test_x, &test_y))
        .with(Series::line(Role::Fit(fit.degree()), &grid_x, &curve));
    Ok(figure)
}

pub fn plot_errors(errors: &[(f64, f64)]) -> Result<Figure> {
    let mut on_train = Vec::new();
    let mut on_test = Vec::new();
    for i in 0..errors.len() {
        on_train.push(errors[i].0);
        on_test.push(errors[i].1);
    }
    let figure = Figure::new("Errors")
        .x_label("degree")
        .y_label("error")
        .log_y()
        .with(Series::bars(Role::TrainingError, &on_train))
        .with(Series::bars(Role::TestError, &on_test));
    Ok(figure)
}
