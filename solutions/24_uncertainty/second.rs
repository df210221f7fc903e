//! An answer written from the page and the starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, least_squares, mse, solve, take_rows, values};

/// A `(low, high)` for each point.
pub type Band = Vec<(f64, f64)>;

/// `(s, errors)` for the least-squares fit of the `(n, p)` matrix `features` to `y`, where n > p.
///
/// s estimates the noise's deviation. `errors` has the fit's standard error at each row of the
/// `(m, p)` matrix `at`. Column 0 of `features` is all ones.
pub fn standard_errors(features: &Tensor, y: &Tensor, at: &Tensor) -> Result<(f64, Vec<f64>)> {
    let (n, p) = features.dims2()?;
    let fitted = features.matmul(&least_squares(features, y)?)?;
    let s = (mse(&fitted, y)? * n as f64 / (n - p) as f64).sqrt();
    let gram = features.t()?.matmul(features)?;
    let mut errors = Vec::new();
    for i in 0..at.dim(0)? {
        let a = at.narrow(0, i, 1)?;
        let leverage = values(&a.matmul(&solve(&gram, &a.t()?)?)?)?[0];
        errors.push(s * leverage.sqrt());
    }
    Ok((s, errors))
}

/// The standard error at each row of `at`, by the bootstrap: the population deviation of the
/// predictions there, over one least-squares fit for each resample.
///
/// A resample lists the rows of `features` and `y` to fit, and may list a row several times.
pub fn bootstrap(
    features: &Tensor,
    y: &Tensor,
    at: &Tensor,
    resamples: &[Vec<usize>],
) -> Result<Vec<f64>> {
    let mut columns = Vec::new();
    for rows in resamples {
        let weights = least_squares(&take_rows(features, rows)?, &take_rows(y, rows)?)?;
        columns.push(at.matmul(&weights)?);
    }
    let all = Tensor::cat(&columns, 1)?;
    let centred = all.broadcast_sub(&all.mean_keepdim(1)?)?;
    values(&centred.sqr()?.mean_keepdim(1)?.sqrt()?)
}

/// `(confidence band, prediction band)` around the values `fit`, whose standard errors are
/// `errors`. `s` is the noise's deviation, and each band reaches `t` of its deviations either way.
pub fn bands(fit: &[f64], errors: &[f64], s: f64, t: f64) -> Result<(Band, Band)> {
    let band = |noise: f64| -> Band {
        let edges = |(y, se): (&f64, &f64)| (y - t * se.hypot(noise), y + t * se.hypot(noise));
        fit.iter().zip(errors).map(edges).collect()
    };
    Ok((band(0.0), band(s)))
}

/// `data` as points with `Role::Data`, and each band's two edges as two lines against the rising
/// `x`, both with `Role::named("confidence")` or both with `Role::named("prediction")`. Label both
/// axes.
pub fn plot(data: &Dataset, x: &[f64], confidence: &Band, prediction: &Band) -> Result<Figure> {
    let points = Series::points(Role::Data, &values(&data.x)?, &values(&data.y)?);
    let mut figure = Figure::new("Two bands")
        .x_label("x")
        .y_label("y")
        .with(points);
    for (name, band) in [("confidence", confidence), ("prediction", prediction)] {
        let (low, high): (Vec<f64>, Vec<f64>) = band.iter().copied().unzip();
        figure = figure
            .with(Series::line(Role::named(name), x, &low))
            .with(Series::line(Role::named(name), x, &high));
    }
    Ok(figure)
}

fn main() {}
