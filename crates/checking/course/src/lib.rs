//! The lessons of a copy of the course, and where their files are.

mod appendix;
mod course;
mod handout;
pub mod layout;
mod lesson;
mod select;
mod tolerance;

pub use appendix::Appendix;
pub use course::Course;
pub use layout::{Part, Side};
pub use lesson::{Lesson, Step, Suspects};
pub use tolerance::Tolerance;
