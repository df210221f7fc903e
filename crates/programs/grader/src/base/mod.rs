//! Small types and functions that know nothing of assignments.

pub mod clock;
pub mod code;
pub mod hash;
pub mod names;
pub mod points;
pub mod progress;
pub mod table;
pub mod text;
