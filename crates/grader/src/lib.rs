//! Grades a whole class, and packs the course for students and for Gradescope.
//!
//! An assignment's folder keeps facts: its exports, settings, roster and marks. The rest is derived.
//!
//! ```text
//! facts → students → the files that count → verdicts → points → gradebook, import file → pages
//! ```

mod archive;
mod cases;
mod class;
mod copies;
mod deadline;
mod directory;
mod facts;
mod feedback;
mod gradebook;
mod grades;
mod gradescope;
mod handout;
mod history;
mod html;
mod import;
pub mod intake;
mod marking;
mod marks;
mod overview;
mod package;
mod points;
mod progress;
mod publish;
mod questions;
mod report;
mod results;
mod returns;
mod roster;
pub mod sandbox;
mod scoring;
mod secret;
mod settings;
mod spelling;
mod students;
mod table;
mod text;
mod upgrade;

pub use class::grade;
pub use gradescope::{autograde, bundle};
pub use handout::handout;
