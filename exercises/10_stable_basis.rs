//! Lesson 10: a basis that survives rounding. Read `exercises/10_stable_basis.md` first.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series, slider};
use lessons::l10_stable_basis::illustrations::{self, Method};
use polyreg::{Dataset, Interval, least_squares, powers, solve, values};

/// The `(n, 1)` tensor `x`, shifted and stretched so that `interval.low` goes to −1 and
/// `interval.high`, which is larger, to 1.  An x outside the interval goes outside \[−1, 1\].
pub fn to_unit(x: &Tensor, interval: Interval) -> Result<Tensor> {
    todo!("step `to_unit`: subtract the middle, divide by half the width")
}

/// The `(n, degree + 1)` matrix whose columns are T₀(t), T₁(t), … for the `(n, 1)` tensor `t`.
/// The degree may be 0, and `t` may lie outside \[−1, 1\].
pub fn chebyshev_features(t: &Tensor, degree: usize) -> Result<Tensor> {
    todo!("step `chebyshev_features`: make each column from the two before it")
}

/// The `(m, 1)` values at `new_x` of the least-squares polynomial of this degree through `train`,
/// fitted and evaluated in the Chebyshev basis on the range of `train.x`.
pub fn fit_and_predict(train: &Dataset, degree: usize, new_x: &Tensor) -> Result<Tensor> {
    todo!("step `fit_and_predict`: map x, make the features, solve, and then predict")
}

/// Each column k of the `(n, p)` matrix `features` as a line over `x`, which is in rising order,
/// with `Role::numbered("column", k)`. Count from 0, and label both axes.
pub fn plot(x: &Tensor, features: &Tensor) -> Result<Figure> {
    todo!("step `plot`: draw one line for each column")
}

// The steps end here. `main` runs them, and you may change it as you like.
// Its `illustrations` are in `crates/lessons/10_stable_basis/illustrations.rs`.

fn main() -> Result<()> {
    // x runs from `start` to 2, and the first two plots go up to this degree.
    let start = slider("start", 0.0..=1.5, 0.5);
    let shown = slider("degree", 2..=10, 5);

    illustrations::two_bases(to_unit, chebyshev_features, plot, start, shown)?;
    illustrations::rounding_errors(&METHODS, start)
}

/// Each method fits a degree to some data, and returns the fit's values at the data's x.
pub const METHODS: [(&str, Method); 4] = [
    ("normal equations, powers of x", |data, degree| {
        let features = powers(&data.x, degree)?;
        let a = features.t()?.matmul(&features)?;
        let b = features.t()?.matmul(&data.y)?;
        Ok(features.matmul(&solve(&a, &b)?)?)
    }),
    ("QR, powers of x", |data, degree| {
        let features = powers(&data.x, degree)?;
        Ok(features.matmul(&least_squares(&features, &data.y)?)?)
    }),
    ("QR, powers of t", |data, degree| {
        let features = powers(&to_unit(&data.x, Interval::of(&data.x)?)?, degree)?;
        Ok(features.matmul(&least_squares(&features, &data.y)?)?)
    }),
    ("QR, Chebyshev", |data, degree| {
        fit_and_predict(data, degree, &data.x)
    }),
];
