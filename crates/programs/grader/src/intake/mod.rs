//! From an export to a list of its files, and from a file to the lesson that it answers.

mod export;
mod listing;
mod recognise;
mod search;
mod tree;

pub use export::{read_export, read_one_student};
pub use listing::{Export, File, Inherited, Texts, Upload};
pub use recognise::{Recogniser, copy_number};
pub use search::is_answers;
