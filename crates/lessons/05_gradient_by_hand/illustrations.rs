//! The illustrations of lesson 05.
//!
//! An argument that has the name of a step is the learner's own function.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, column, linspace, mse, powers, values};

type FiniteDifference = fn(&Tensor, &Tensor, &Tensor, f64) -> Result<Tensor>;
type Gradient = fn(&Tensor, &Tensor, &Tensor) -> Result<Tensor>;
type Descend = fn(&Tensor, &Tensor, &Tensor, f64, usize) -> Result<(Tensor, Vec<f64>)>;

/// Draws the loss as w₀ alone changes, with the measured slope and the exact one.
pub fn along_one_weight(
    finite_difference: FiniteDifference,
    gradient: Gradient,
    features: &Tensor,
    y: &Tensor,
    at: [f64; 4],
) -> Result<()> {
    let [w0, w1, w2, w3] = at;
    let loss = |w0| mse(&features.matmul(&column(&[w0, w1, w2, w3])?)?, y);
    let grid = values(&linspace(-1.0, 7.0, 65)?)?;
    let curve: Vec<f64> = grid.iter().map(|&w0| loss(w0)).collect::<Result<_>>()?;
    let (here, weights) = (loss(w0)?, column(&at)?);
    let line = |name, slopes: Tensor| -> Result<Series> {
        let (slope, ends) = (values(&slopes)?[0], [-1.0, 7.0]);
        let heights = ends.map(|end| here + slope * (end - w0));
        let series = Series::line(Role::named(name), &ends, &heights);
        Ok(series.label(format!("{name}: slope {slope:.2}")))
    };
    let nudged = |h| finite_difference(features, y, &weights, h);
    let (across, heights) = (
        [w0, w0 + 1.5, w0 + 3.0],
        [here, loss(w0 + 1.5)?, loss(w0 + 3.0)?],
    );
    Figure::new("As h becomes smaller, the measured slope approaches the exact one")
        .x_label("w₀, with the other weights unchanged")
        .y_label("mean squared error")
        .x_range(-0.5, 6.0)
        .y_range(-2.0, 24.0)
        .with(Series::line(Role::Truth, &grid, &curve).label("loss"))
        .with(line("h = 3", nudged(3.0)?)?)
        .with(line("h = 1.5", nudged(1.5)?)?)
        .with(line("gradient", gradient(features, y, &weights)?)?)
        .with(Series::points(Role::Note, &across, &heights))
        .save("05_slope")
}

/// Fits a line twice: correctly, and with an update that is often misprinted.
pub fn misprinted_update(gradient: Gradient, descend: Descend, data: &Dataset) -> Result<()> {
    let (features, rate, epochs) = (powers(&data.x, 1)?, 0.05, 200);
    let (right, _) = descend(&features, &data.y, &column(&[0.0, 0.0])?, rate, epochs)?;
    let mut w = [0.0, 0.0];
    for _ in 0..epochs {
        let g = values(&gradient(&features, &data.y, &column(&w)?)?)?;
        w = [w[1] - rate * g[0], w[1] - rate * g[1]];
    }

    let x = values(&data.x)?;
    let mut figure = Figure::new("A misprinted update converges to the wrong line")
        .x_label("x")
        .y_label("y")
        .with(Series::points(Role::Data, &x, &values(&data.y)?));
    for (name, weights) in [("right", right), ("misprinted", column(&w)?)] {
        let prediction = features.matmul(&weights)?;
        let label = format!("{name} update: loss {:.2}", mse(&prediction, &data.y)?);
        let slopes = values(&gradient(&features, &data.y, &weights)?)?;
        println!("{label}, gradient {slopes:.2?}");
        let line = Series::line(Role::named(name), &x, &values(&prediction)?);
        figure = figure.with(line.label(label));
    }
    figure.save("05_misprint")
}
