//! Files, hashes, threads and safe text, for every tool of the course. It knows nothing of lessons.

mod digest;
pub mod files;
mod parallel;
mod scratch;
pub mod text;

pub use digest::Digest;
pub use parallel::{cores, parallel_map};
pub use scratch::Scratch;
