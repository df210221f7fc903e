//! The lab: [`play`] serves the playground, and [`fit`] fits a file of one's own.
//!
//! Both read CSV through [`table`], and share the cross-validation in [`numerics`].

pub mod fit;
pub mod numerics;
pub mod play;
pub mod table;
mod wording;
