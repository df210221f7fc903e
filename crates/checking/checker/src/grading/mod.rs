//! Judges one student's answers, also on hidden inputs.

mod reference;
mod student;
mod together;

pub use reference::Reference;
pub use student::grade;
