//! A second answer to lesson 19, written from its page and starter alone.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Rng, matrix, mse, normal, values};

/// `copies` noisy copies of `data`, one whole copy under another. The result's `x` is the
/// `(copies · n, degree + 1)` feature matrix, and its `y` is only repeated.
///
/// First each x gets `on_x` times a standard normal draw from `x_rng`, from the top row down. Then
/// the powers are taken. Then each but the ones gets `on_features` times a draw from `feature_rng`,
/// row by row: `degree` draws for each row.
pub fn augment(
    data: &Dataset,
    degree: usize,
    copies: usize,
    on_x: f64,
    on_features: f64,
    x_rng: &mut Rng,
    feature_rng: &mut Rng,
) -> Result<Dataset> {
    let (xs, mut cells) = (values(&data.x)?.repeat(copies), Vec::new());
    for x in &xs {
        let shaken = x + on_x * values(&normal(x_rng, 1, 1)?)?[0];
        let mut power = 1.0;
        cells.push(power);
        for draw in values(&normal(feature_rng, 1, degree)?)? {
            power *= shaken;
            cells.push(power + on_features * draw);
        }
    }
    Ok(Dataset {
        x: matrix(&cells, xs.len(), degree + 1)?,
        y: Tensor::cat(&vec![&data.y; copies], 0)?,
    })
}

/// The MSE of the `(d + 1, 1)` weights, averaged over all possible noise of deviation `s` on every
/// column of `features` but the ones, which are column 0. It is a formula, and needs no draws.
pub fn expected_loss(features: &Tensor, y: &Tensor, weights: &Tensor, s: f64) -> Result<f64> {
    let added: f64 = values(weights)?
        .iter()
        .skip(1)
        .map(|w| (s * w).powi(2))
        .sum();
    Ok(added + mse(&features.matmul(weights)?, y)?)
}

/// 2d copies of the `(n, d + 1)` matrix `features`, one under another, on which every choice of
/// weights has exactly its `expected_loss`. The result's `y` is only repeated.
///
/// The first copy has s√d added to column 1, and the second has it subtracted. The next two do the
/// same to column 2, and so on.
pub fn shifted_copies(features: &Tensor, y: &Tensor, s: f64) -> Result<Dataset> {
    let (n, p) = features.dims2()?;
    let copies = 2 * (p - 1);
    let shift = (s * s * (p - 1) as f64).sqrt();
    let mut cells = values(features)?.repeat(copies);
    for (i, row) in cells.chunks_mut(p).enumerate() {
        let copy = i / n;
        row[1 + copy / 2] += [shift, -shift][copy % 2];
    }
    Ok(Dataset {
        x: matrix(&cells, copies * n, p)?,
        y: y.repeat((copies, 1))?,
    })
}

/// Two lists of distances against the number of copies, as lines with `Role::named("noise on x")`
/// and `Role::named("noise on the features")`. Both axes are logarithmic, and labelled.
pub fn plot(copies: &[usize], on_x: &[f64], on_features: &[f64]) -> Result<Figure> {
    let counts: Vec<f64> = copies.iter().map(|&c| c as f64).collect();
    let line = |name, gaps| Series::line(Role::named(name), &counts, gaps).with_dots();
    Ok(Figure::new("Towards ridge")
        .with(line("noise on the features", on_features))
        .with(line("noise on x", on_x))
        .log_x()
        .log_y()
        .x_label("how many")
        .y_label("gap"))
}

fn main() {}
