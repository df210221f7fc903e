//! Lesson 21: a look at many inputs. Read `exercises/21_pca_view.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l21_pca_view::illustrations::{self, DRAUGHT, days};
use polyreg::{Dataset, Scaler, column, matrix, symmetric_eigen, values};

/// The `(k, k)` covariance matrix of the `(n, k)` inputs `x`. Divide by n, and do not standardise.
pub fn covariance(x: &Tensor) -> Result<Tensor> {
    todo!("step `covariance`: centre each column, then average the products of each pair")
}

/// The first two principal components of a `(k, k)` covariance matrix. The one with the larger
/// variance comes first.
///
/// Returns their directions, of length 1 and with either sign, as the columns of a `(k, 2)` tensor.
/// Also returns each component's share of the total variance of all k inputs, from 0 to 1.
pub fn components(covariance: &Tensor) -> Result<(Tensor, [f64; 2])> {
    todo!("step `components`: keep the two eigenvectors with the largest eigenvalues")
}

/// The `(n, 2)` scores of the `(n, k)` rows `x` along the `(k, 2)` `directions`. The scores are
/// measured from the mean of the `(m, k)` training rows `train`.
pub fn project(x: &Tensor, train: &Tensor, directions: &Tensor) -> Result<Tensor> {
    todo!("step `project`: subtract the training mean, then multiply by the directions")
}

/// Draws the `(n, 1)` tensor `y` against the first column of the `(n, 2)` `scores`, as points with
/// `Role::Data`. Label both axes.
pub fn plot(scores: &Tensor, y: &Tensor) -> Result<Figure> {
    todo!("step `plot`: take the first column, and draw y against it")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/21_pca_view/illustrations.rs`.

fn main() -> Result<()> {
    let sun: f64 = slider("sun", 0.0..=4.0, 1.0);
    let draught = slider("draught", 0.0..=4.0, DRAUGHT);

    let (train, held_out) = (days(sun, draught, 42)?, days(sun, draught, 43)?);
    let (directions, shares) = components(&covariance(&train.x)?)?;
    for (direction, share) in directions.t()?.to_vec2::<f64>()?.iter().zip(shares) {
        println!("{:4.1}% of the variance: {direction:5.2?}", 100.0 * share);
    }
    let reduce = |data: &Dataset| -> Result<Dataset> {
        let x = project(&data.x, &train.x, &directions)?;
        Ok(Dataset { x, ..data.clone() })
    };
    illustrations::two_rooms(covariance, components, project, &train.x, sun)?;
    let view = reduce(&train)?;
    illustrations::map(&view, sun)?;
    plot(&view.x, &view.y)?.save("21_first_component")?;

    let on_two = illustrations::validate(&view, &reduce(&held_out)?)?;
    let on_five = illustrations::validate(&train, &held_out)?;
    illustrations::validation_errors(&on_two, &on_five)
}
