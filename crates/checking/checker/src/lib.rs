//! Builds an answer, runs it under limits, and judges what it recorded.
//!
//! ```text
//! answer file → build → run each step → record → compare with the snapshot → verdict
//! ```
//!
//! [`Checker`] does all of this for a learner's files, and caches the verdicts. Other tools call
//! the stages themselves. Finding the faulty line is the job of the `explain` crate.

pub mod build;
pub mod cache;
pub mod check;
pub mod compare;
mod diagnosis;
mod expected;
pub mod grading;
mod harness;
mod judge;
mod kit;
mod learner;
mod mistake;
mod picture;
mod private;
mod run;
pub mod snapshot;
mod toolchain;
mod verdict;

pub use diagnosis::{Cause, Diagnosis, Input, Known, Place};
pub use expected::Expected;
pub use harness::Harness;
pub use judge::{StepRuns, judge, step_status};
pub use kit::Kit;
pub use learner::{Answer, Checker};
pub use mistake::Fingerprint;
pub use picture::Picture;
pub use run::{Ending, Run, run, run_many};
pub use toolchain::{Toolchain, cargo};
pub use verdict::{Status, StepVerdict, Verdict};
