//! Reads an answer's Rust: its functions, their calls, and the small edits that they allow.
//!
//! Text goes in and text comes out. Compiling and running it is the checker's job.

mod calls;
mod edits;
mod kind;
mod outline;
mod reader;
mod switch;
mod syntax;
mod tree;
mod watched;

pub use edits::{Change, Edit, Slip};
pub use outline::{Function, Outline, line_at};
pub use switch::Rewritten;
pub use tree::Tree;
pub use watched::Watch;
