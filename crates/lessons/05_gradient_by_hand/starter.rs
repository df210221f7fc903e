//! Lesson 05: the gradient by hand. Read `exercises/05_gradient_by_hand.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use polyreg::{DATA_A, Dataset, autograd_gradient, column, linspace, mse, powers, values};

/// The `(p, 1)` slopes of the mean squared error at the `(p, 1)` `weights`, measured: entry j is
/// how much the loss rises when weight j alone rises by `h`, divided by `h`.
///
/// `features` is `(n, p)` and `y` is `(n, 1)`.
pub fn finite_difference(
    features: &Tensor,
    y: &Tensor,
    weights: &Tensor,
    h: f64,
) -> Result<Tensor> {
    todo!("step `finite_difference`: nudge each weight in turn, and see what the loss does")
}

/// The exact `(p, 1)` gradient of the mean squared error at `weights`, from the page's formula.
pub fn gradient(features: &Tensor, y: &Tensor, weights: &Tensor) -> Result<Tensor> {
    todo!("step `gradient`: the residuals, times each column, averaged and doubled")
}

/// Gradient descent from the `(p, 1)` weights `start`, for `epochs` updates, with your `gradient`.
/// Each update moves all the weights at once.
///
/// Returns the `(p, 1)` weights after the last update, and the loss *before* each update.
pub fn descend(
    features: &Tensor,
    y: &Tensor,
    start: &Tensor,
    rate: f64,
    epochs: usize,
) -> Result<(Tensor, Vec<f64>)> {
    todo!("step `descend`: each epoch, record the loss and make one simultaneous update")
}

/// Three `(p, 1)` gradients as three series of bars, with `Role::named("by hand")`,
/// `Role::named("autograd")` and `Role::named("finite difference")`. Label both axes.
pub fn plot(by_hand: &Tensor, autograd: &Tensor, measured: &Tensor) -> Result<Figure> {
    todo!("step `plot`: one series of bars for each gradient")
}

fn main() -> Result<()> {
    let h = slider("nudge", 1e-15..=1.0, 1e-6);
    // Where the gradient is taken. Any weights would do.
    let at = [slider("intercept", 0.0..=4.5, 1.0), 1.0, 1.0, -0.8];

    let data = DATA_A.sample(42)?;
    let (features, weights) = (powers(&data.x, 3)?, column(&at)?);
    let measured = finite_difference(&features, &data.y, &weights, h)?;
    let by_hand = gradient(&features, &data.y, &weights)?;
    let autograd = autograd_gradient(&features, &data.y, &weights)?;
    println!("finite difference {:.6?}", values(&measured)?);
    println!("by hand           {:.6?}", values(&by_hand)?);
    println!("autograd          {:.6?}", values(&autograd)?);

    along_one_weight(&features, &data.y, at)?;
    plot(&by_hand, &autograd, &measured)?
        .x_names(&["w₀", "w₁", "w₂", "w₃"])
        .save("05_gradients")?;
    the_misprint(&data)
}

/// The loss as w₀ alone changes, with the measured slope and the exact one.
fn along_one_weight(features: &Tensor, y: &Tensor, at: [f64; 4]) -> Result<()> {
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
    Figure::new("As the nudge h shrinks, the measured slope nears the gradient")
        .x_label("w₀, with the other weights held still")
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

/// Fits a line twice: rightly, and with an update that is often misprinted.
fn the_misprint(data: &Dataset) -> Result<()> {
    let (features, rate, epochs) = (powers(&data.x, 1)?, 0.05, 200);
    let (right, _) = descend(&features, &data.y, &column(&[0.0, 0.0])?, rate, epochs)?;
    let mut w = [0.0, 0.0];
    for _ in 0..epochs {
        let g = values(&gradient(&features, &data.y, &column(&w)?)?)?;
        w = [w[1] - rate * g[0], w[1] - rate * g[1]];
    }

    let x = values(&data.x)?;
    let mut figure = Figure::new("A misprinted update settles on the wrong line")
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
