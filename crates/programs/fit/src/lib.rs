//! Fits data of one's own: [`table`] reads it, [`solvers`] fit it, [`noise`] says how sure the fit
//! is, [`formula`] writes it down, and [`command`] reports.

pub mod command;
pub mod dates;
pub mod formula;
pub mod noise;
pub mod solvers;
pub mod table;
pub mod wording;
