//! Lesson 07: scale the features. Read `exercises/07_feature_scaling.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l07_feature_scaling::illustrations;
use polyreg::{
    DATA_A, Recipe, Scaler, column, curvatures, gradient_descent, least_squares, mse, powers,
    values, with_ones,
};

/// The mean and the scale of each column of an `(n, k)` matrix, as two `(1, k)` tensors.
///
/// The scale is the population standard deviation (divide by n). If that is 0, the scale is 1.
pub fn fit_scaler(columns: &Tensor) -> Result<Scaler> {
    // Step: compute the mean of each column, and then its standard deviation
    let mean = columns.mean_keepdim(0)?;
    let variance = columns.broadcast_sub(&mean)?.sqr()?.mean_keepdim(0)?;
    let spread = variance.sqrt()?;
    let scale = spread.eq(0.0)?.where_cond(&spread.ones_like()?, &spread)?;
    Ok(Scaler { mean, scale })
}

/// The feature matrices `(train, test)`, standardised by the means and scales of `train` alone.
///
/// In both matrices, column 0 is all ones and stays unchanged. There is at least one more column.
pub fn standardise(train: &Tensor, test: &Tensor) -> Result<(Tensor, Tensor)> {
    // Step: leave out the ones, fit one scaler, and apply it to both matrices
    let k = train.dim(1)? - 1;
    let Scaler { mean, scale } = fit_scaler(&train.narrow(1, 1, k)?)?;
    let apply = |features: &Tensor| {
        let centred = features.narrow(1, 1, k)?.broadcast_sub(&mean)?;
        with_ones(&centred.broadcast_div(&scale)?)
    };
    Ok((apply(train)?, apply(test)?))
}

/// The `(k + 1, 1)` weights for the raw features. They make the same predictions as `weights` make
/// from the standardised features. The intercept comes first, and `scaler` has the means and scales
/// of the other k columns.
pub fn unscale(weights: &Tensor, scaler: &Scaler) -> Result<Tensor> {
    // Step: convert each weight, and correct the intercept for the means
    let (mean, scale) = (values(&scaler.mean)?, values(&scaler.scale)?);
    let mut raw = values(weights)?;
    for j in 1..raw.len() {
        raw[j] /= scale[j - 1];
        raw[0] -= raw[j] * mean[j - 1];
    }
    column(&raw)
}

/// A line through the entries of `path`, in their order, with `Role::named("path")`, and a point at
/// `best` with `Role::named("minimum")`. Each entry is `[intercept, slope]`. The intercept is on
/// the horizontal axis, and the slope is on the vertical axis. Label both axes.
pub fn plot(path: &[[f64; 2]], best: [f64; 2]) -> Result<Figure> {
    // Step: split the path into intercepts and slopes, then draw a line and a point
    let intercepts: Vec<f64> = path.iter().map(|weights| weights[0]).collect();
    let slopes: Vec<f64> = path.iter().map(|weights| weights[1]).collect();
    let minimum = Series::points(Role::named("minimum"), &[best[0]], &[best[1]]);
    Ok(Figure::new("The path of descent")
        .x_label("intercept")
        .y_label("slope")
        .with(Series::line(Role::named("path"), &intercepts, &slopes).with_dots())
        .with(minimum))
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/07_feature_scaling/illustrations.rs`.

fn main() -> Result<()> {
    let rate = slider("rate", 0.01..=0.6, 0.15);
    // In the first two plots, x ranges from `start` to `start + 4`.
    let start = slider("start", -2.0..=2.0, 0.0);
    illustrations::two_landscapes(fit_scaler, standardise, unscale, plot, rate, start)?;

    // Lesson 02's fit, on raw and on standardised powers, each at half its largest stable rate.
    let (train, test) = (DATA_A.sample(42)?, Recipe { n: 60, ..DATA_A }.sample(43)?);
    let raw = (powers(&train.x, 3)?, powers(&test.x, 3)?);
    let scaled = standardise(&raw.0, &raw.1)?;
    let fit = |name: &str, (on_train, on_test): &(Tensor, Tensor)| -> Result<Tensor> {
        let rate = 1.0 / curvatures(on_train)?[0];
        let weights = gradient_descent(on_train, &train.y, rate, 100)?.weights;
        let error = mse(&on_test.matmul(&weights)?, &test.y)?;
        println!("100 epochs on {name} powers: test error {error:.2}");
        println!("  weights        {:.2?}", values(&weights)?);
        Ok(weights)
    };
    fit("raw", &raw)?;
    let weights = fit("standardised", &scaled)?;
    let unscaled = unscale(&weights, &fit_scaler(&raw.0.narrow(1, 1, 3)?)?)?;
    let exact = least_squares(&raw.0, &train.y)?;
    println!("  unscaled       {:.2?}", values(&unscaled)?);
    println!("the best weights {:.2?}", values(&exact)?);

    illustrations::scaling_before_or_after_the_powers(standardise)
}
