//! `cargo xtask grade`: adds to an assignment's facts, and derives its gradebook and pages.

mod assignment;
mod run;

pub use run::grade;
