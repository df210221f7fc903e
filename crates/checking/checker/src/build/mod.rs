//! Compiles a copy of an answer, with an entry point of ours appended.
//!
//! The copy is the crate root, so `crate::` paths and crate attributes mean what they do under
//! `cargo run`. It keeps the answer's path and line numbers, so that messages point to the answer.

mod answer;
mod diagnostic;
pub mod entry;
mod rustc;
mod stubs;

pub use answer::{Build, as_text, build};
pub use diagnostic::{CompileError, Diagnostic};
pub use entry::{Linked, link};
pub use rustc::{Compiled, Profile, Program, compile};
