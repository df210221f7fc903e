//! Grades a whole class, and packs the course for students and for Gradescope.
//!
//! ```text
//! export → each student's lesson files → marks (public inputs, then hidden data) → grades, pages
//! ```

mod class;
mod feedback;
mod gradebook;
mod grades;
mod gradescope;
mod handout;
pub mod intake;
mod marking;
mod overview;
mod package;
mod points;
mod progress;
mod results;
pub mod sandbox;
mod secret;
mod text;
mod worksheet;

pub use class::grade;
pub use gradescope::{autograde, bundle};
pub use handout::handout;
