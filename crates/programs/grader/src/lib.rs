//! Grades a whole class, and packs the course for students and for Gradescope.
//!
//! An assignment's folder keeps raw facts, and every run derives all else from them. Each module
//! below uses only those that are listed before it.
//!
//! | Module | Its job |
//! |---|---|
//! | `base` | points, tables, names, times and Rust source, with no knowledge of grading |
//! | `lms` | all that is known of each learning platform, behind one trait |
//! | `intake` | lists the files of an export, and tells which lesson a file answers |
//! | `record` | what the folder stores: the log of facts, the settings and the marks |
//! | `class` | who is who, their attempts, and how late each one was |
//! | `judge` | builds and runs answers in the sandbox |
//! | `score` | a pure function from the class and the verdicts to the grades |
//! | `output` | the gradebook, the import file and the pages |
//! | `package` | the handout and the Gradescope bundle |
//! | `command` | `cargo xtask grade` |

mod base;
mod class;
mod command;
mod intake;
pub mod judge;
mod lms;
mod output;
mod package;
mod record;
mod score;
#[cfg(test)]
mod tests;

pub use command::grade;
pub use package::{autograde, bundle, handout};
