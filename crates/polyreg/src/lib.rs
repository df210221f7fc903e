//! Polynomial regression on [candle](candle_core) tensors.
//!
//! ```
//! use polyreg::{DATA_B, gradient_descent, least_squares, mse, powers};
//!
//! let data = DATA_B.sample(1)?;
//! let features = powers(&data.x, 3)?;
//! let descent = gradient_descent(&features, &data.y, 0.001, 800)?;
//! let exact = least_squares(&features, &data.y)?;
//! assert!(!descent.diverged());
//! assert!(mse(&features.matmul(&exact)?, &data.y)? < descent.losses[799]);
//! # anyhow::Ok(())
//! ```
//!
//! # Conventions
//!
//! - Every tensor is an `f64` matrix with one row for each observation. So `x` and `y` are
//!   `(n, 1)`, features are `(n, p)` and weights are `(p, 1)`.
//! - Weights run from the constant term upward.
//! - The loss is the mean squared error, with no factor ½.
//! - A wrong shape or dtype is an error, and so is NaN or infinity in data to be fitted.
//!
//! # Building for Arm
//!
//! For 64-bit Arm Linux, and probably Arm Windows, candle's dependency `gemm-f16` does not compile
//! without optimisation. The error is "instruction requires: fullfp16". Add this to the
//! `Cargo.toml` of your workspace:
//!
//! ```toml
//! [profile.dev.package.gemm-f16]
//! opt-level = 1
//! ```

// The public functions.
mod co2;
mod data;
mod descent;
mod features;
mod landscape;
mod linalg;
mod loss;
mod penalised;
mod polynomial;
mod puzzle;
mod random;
mod scaler;
mod surface;
mod tensor;

// The numerical methods behind them.
mod active_set;
mod elimination;
mod gram;
mod jacobi;
mod qr;
mod rounding;

// Checks of the inputs, the loops that have to be fast, and the counting of calls.
mod fast;
mod input;
#[doc(hidden)]
pub mod trace;

pub use candle_core;
pub use co2::{CO2_CREDIT, CO2_CSV};
pub use data::{DATA_A, DATA_B, DATA_C, Dataset, Recipe, evaluate, folds, linspace};
pub use descent::{Descent, gradient_descent, gradient_descent_from};
pub use features::{Interval, chebyshev, powers, with_ones};
// For the course's own `fit`.
#[doc(hidden)]
pub use fast::{add_scaled, dot};
pub use landscape::{autograd_gradient, curvatures};
pub use linalg::{least_squares, solve, symmetric_eigen};
pub use loss::{Diagnosis, mse};
pub use penalised::{elastic_net, ridge};
pub use polynomial::Polynomial;
pub use puzzle::Puzzle;
pub use random::{Rng, add_noise, normal, permutation, rng, uniform};
pub use scaler::Scaler;
pub use surface::{Surface, products, terms};
pub use tensor::{column, matrix, take_rows, values};
