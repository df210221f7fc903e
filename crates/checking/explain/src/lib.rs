//! Explains a verdict: gives advice, finds the faulty line, traces a step's values, and gives hints.
//!
//! Nothing here changes a status.

mod advice;
mod findings;
pub mod hints;
mod investigate;
mod learner;
mod search;
mod step_code;
mod trace;
pub mod variants;

pub use advice::{Advice, laws::try_laws};
pub use findings::{Findings, StepFindings, Suspect, Trace, TracedLine};
pub use investigate::{Investigator, is_worth_investigating};
pub use learner::{advise, explain, trace};
pub use step_code::StepCode;
