//! From the class and the verdicts to the gradebook. It reads no file and no clock, and no other
//! module sets or changes a number of points.

mod book;
mod changes;
mod flags;
mod grades;
mod parts;
mod three_way;

pub use book::score;
pub use changes::{Comparison, rejudged};
pub use grades::{Entry, Gradebook, LessonGrade, Outcome, StepGrade, StudentGrade, Written};
pub use parts::lesson_grade;
