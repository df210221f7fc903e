//! Builds one answer, runs it under limits, compares its record and explains the difference.
//!
//! ```text
//! answer file → compile → run each step → record → compare with the snapshot → verdict
//! ```
//!
//! [`Checker`] does all of it for a learner, and remembers verdicts. [`Workbench`] offers the
//! stages one by one, for grading and for authors' tools.

mod cache;
pub mod compare;
mod compile;
mod explain;
mod judge;
mod kit;
mod mistake;
mod picture;
pub mod platform;
mod process;
mod run;
pub mod snapshot;
mod source;
mod toolchain;
mod verdict;
mod workbench;

pub use cache::Checker;
pub use compile::{CompileFailure, Program};
pub use judge::{Judgement, step_status};
pub use kit::Kit;
pub use mistake::Fingerprint;
pub use picture::Picture;
pub use process::{Cancelled, Limits};
pub use run::{Ending, Run};
pub use source::Outline;
pub use toolchain::{Toolchain, cargo};
pub use verdict::{Status, StepVerdict, Verdict};
pub use workbench::{Confinement, Guard, Phase, Workbench};
