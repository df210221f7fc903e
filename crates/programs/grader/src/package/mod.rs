//! The course as a zip: the handout for students, and the bundle for Gradescope.

mod archive;
mod gradescope;
mod handout;
mod links;
mod workspace;

pub use gradescope::{autograde, bundle};
pub use handout::handout;
