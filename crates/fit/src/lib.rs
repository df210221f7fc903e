//! Fits data of one's own: [`table`] reads it, [`solvers`] fit it, and [`command`] reports.

pub mod command;
pub mod solvers;
pub mod table;
pub mod wording;
