//! Fits data of one's own: [`table`] reads it, [`solvers`] fit it, [`formula`] writes the fit
//! down, and [`command`] reports.

pub mod command;
pub mod dates;
pub mod formula;
pub mod solvers;
pub mod table;
pub mod wording;
