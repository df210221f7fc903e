//! Builds one answer, runs it under limits, compares its record and explains the difference.
//!
//! ```text
//! answer file → compile → run each step → record → compare with the snapshot → verdict
//! ```
//!
//! [`Checker`] does all of it for a learner, and remembers verdicts. [`Workbench`] offers the
//! stages one by one, for grading and for authors' tools.

mod batch;
mod clues;
pub mod compare;
mod compile;
mod diagnose;
mod diagnosis;
mod expected;
pub mod hints;
mod investigate;
mod judge;
mod kit;
mod learner;
mod memory;
mod mistake;
mod picture;
pub mod platform;
mod private;
mod process;
mod run;
#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
pub mod sandbox;
mod search;
pub mod snapshot;
mod toolchain;
mod trace;
mod unblock;
mod variants;
mod verdict;
mod workbench;

pub use clues::{Clues, Numbers, Pair};
pub use compile::{Build, Program};
pub use diagnosis::{Cause, Diagnosis, Input, Known, Place};
pub use expected::Expected;
pub use judge::{Judgement, step_status};
pub use kit::Kit;
pub use learner::Checker;
pub use memory::{Memo, conditions};
pub use mistake::Fingerprint;
pub use picture::Picture;
pub use private::PrivatePaths;
pub use process::{Cancelled, Limits};
pub use run::{Ending, Run};
pub use source::Outline;
pub use toolchain::{Toolchain, cargo};
pub use trace::{Trace, TracedLine, TracedValue, Tracer};
pub use variants::{Specimen, Variants};
pub use verdict::{Status, StepVerdict, Suspect, Verdict};
pub use workbench::{Confinement, Guard, Phase, Workbench};
