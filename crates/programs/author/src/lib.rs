//! Tools for writing lessons. A lesson's solution is its one source: the starter, the snapshots
//! and the target pictures are all made from it.

pub mod audit;
mod drift;
pub mod generate;
mod indexes;
mod mutants;
pub mod scaffold;
pub mod sheet;
mod starter;
mod studio;
pub mod wrong;

pub use drift::same_but_for_drift;
pub use studio::Studio;
