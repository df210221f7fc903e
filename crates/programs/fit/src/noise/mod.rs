//! What a fit leaves over: how large the noise is along the curve, and whether it drifts.

mod drift;
mod residuals;
mod spread;
pub mod statistics;
mod uncertainty;

pub use drift::Drift;
pub use uncertainty::Uncertainty;
