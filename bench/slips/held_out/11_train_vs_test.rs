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

fn score(model: &Polynomial, data: &Dataset) -> Result<f64> {
    let guess = model.predict(&data.x)?;
    let error = mse(&guess, &data.y)?;
    Ok(error)
}

pub fn both_errors(train: &Dataset, test: &Dataset, degree: usize) -> Result<(f64, f64)> {
    let model = Polynomial::fit(&train.x, &train.y, degree)?;
    let train_error = score(&model, train)?;
    let test_error = score(&model, test)?;
    Ok((train_error, test_error))
}

pub fn plot_fit(
    train: &Dataset,
    test: &Dataset,
    fit: &Polynomial,
    grid: &Tensor,
) -> Result<Figure> {
    let seen = Series::points(Role::Data, &values(&train.x)?, &values(&train.y)?);
    let unseen = Series::points(Role::TestData, &values(&test.x)?, &values(&test.y)?);
    let curve = values(&fit.predict(grid)?)?;
    let line = Series::line(Role::Fit(fit.degree()), &values(grid)?, &curve);
    Ok(Figure::new("Fit")
        .x_label("x")
        .y_label("y")
        .with(seen)
        .with(unseen)
        .with(line))
}

pub fn plot_errors(errors: &[(f64, f64)]) -> Result<Figure> {
    let mut first = Vec::new();
    let mut second = Vec::new();
    for i in 0..errors.len() {
        first.push(errors[i].0);
        second.push(errors[i].1);
    }
    Ok(Figure::new("Errors")
        .x_label("degree")
        .y_label("error")
        .log_y()
        .with(Series::bars(Role::TrainingError, &first))
        .with(Series::bars(Role::TestError, &second)))
}
