use anyhow::{Result, ensure};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, Polynomial, least_squares, values};

pub fn derived_features(x: &Tensor) -> Result<Tensor> {
    for number in values(x)? {
        ensure!(number >= 0.0, "x is negative");
    }
    let ones = x.ones_like()?;
    let roots = x.sqrt()?;
    let sines = x.sin()?;
    Ok(Tensor::cat(&[ones, roots, sines], 1)?)
}

pub fn fit_and_predict(train: &Dataset, new_x: &Tensor) -> Result<(Tensor, Tensor)> {
    let features = derived_features(&train.x)?;
    let weights = least_squares(&features, &train.y)?;
    let new_features = derived_features(new_x)?;
    let predicted = new_features.matmul(&weights)?;
    Ok((weights, predicted))
}

pub fn inside_and_outside(
    prediction: &Tensor,
    test: &Dataset,
    seen: Interval,
) -> Result<(f64, f64)> {
    let xs = values(&test.x)?;
    let ys = values(&test.y)?;
    let guesses = values(prediction)?;
    let mut in_sum = 0.0;
    let mut in_count = 0.0;
    let mut out_sum = 0.0;
    let mut out_count = 0.0;
    for i in 0..xs.len() {
        let miss = guesses[i] - ys[i];
        if xs[i] >= seen.low && xs[i] <= seen.high {
            in_sum += miss * miss;
            in_count += 1.0;
        } else {
            out_sum += miss * miss;
            out_count += 1.0;
        }
    }
    Ok((in_sum / in_count, out_sum / out_count))
}

pub fn plot(
    train: &Dataset,
    grid: &Tensor,
    derived: &Tensor,
    rival: &Polynomial,
) -> Result<Figure> {
    let x = values(&train.x)?;
    let y = values(&train.y)?;
    let grid_x = values(grid)?;
    let ours = values(derived)?;
    let theirs = values(&rival.predict(grid)?)?;
    let figure = Figure::new("Derived features")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, &x, &y))
        .with(Series::line(
            Role::named("derived features"),
            &grid_x,
            &ours,
        ))
        .with(Series::line(Role::Fit(rival.degree()), &grid_x, &theirs));
    Ok(figure)
}
