//! Reads an answer's Rust: its functions, their calls, and the small edits that they allow.
//!
//! Text goes in and text comes out. It compiles and runs nothing.

mod calls;
mod edits;
mod guess;
mod kind;
mod outline;
mod pattern;
mod polyreg_items;
mod reader;
mod switch;
mod syntax;
mod trace_points;
mod tree;

pub use edits::{Change, Edit, Slip};
pub use outline::{Function, Outline, line_at, with_only};
pub use pattern::{Match, Pieces};
pub use switch::Rewritten;
pub use syntax::ShouldStop;
pub use trace_points::TracePoint;
pub use tree::Tree;
