//! All that a run writes and prints. Nothing here changes a grade.

mod class_page;
mod equal_work;
mod feedback;
mod folder;
mod gradebook;
mod import;
mod parcel;
mod publish;
mod questions;
mod templates;
pub mod terminal;

pub use feedback::{explanation, step_report};
pub use folder::Folder;
pub use import::Imports;
pub use publish::{Publisher, fixed_names};
