//! The class as the facts describe it: who is who, what each one handed in, and when.

mod assemble;
mod attempts;
mod concerns;
mod decisions;
mod identity;
mod mismatch;
mod on_platform;
mod uploads;
mod work;
mod written;

pub use assemble::{Case, Class};
pub use attempts::Attempt;
pub use concerns::{Concern, Flag};
pub use decisions::{Decisions, Item, Mark};
pub use identity::{directory_of, enrol};
pub use mismatch::mismatch;
pub use on_platform::Origin;
pub use work::{Candidate, LessonWork, Work};
