use anyhow::{Result, ensure};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Interval, Polynomial, least_squares, values};

pub fn derived_features(x: &Tensor) -> Result<Tensor> {
    for number in values(x)? {
        ensure!(number >= 0.0, "x is negative");
    }
    let ones = x.ones_like()?;
    let root = x.sqrt()?;
    let wave = x.sin()?;
    Ok(Tensor::cat(&[ones, root, wave], 1)?)
}

pub fn fit_and_predict(train: &Dataset, new_x: &Tensor) -> Result<(Tensor, Tensor)> {
    let features = derived_features(&train.x)?;
    let weights = least_squares(&features, &train.y)?;
    let new_features = derived_features(new_x)?;
    let prediction = new_features.matmul(&weights)?;
    Ok((weights, prediction))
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
    let grid_x = values(grid)?;
    let rival_y = values(&rival.predict(grid)?)?;
    let dots = Series::points(Role::Data, &values(&train.x)?, &values(&train.y)?);
    let mine = Series::line(Role::named("derived features"), &grid_x, &values(derived)?);
    let other = Series::line(Role::Fit(rival.degree()), &grid_x, &rival_y);
    Ok(Figure::new("Derived features")
        .x_label("x")
        .y_label("y")
        .with(dots)
        .with(mine)
        .with(other))
}
