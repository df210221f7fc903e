//! Explains a verdict: finds the faulty line, traces a step's values, and gives hints.
//!
//! Nothing here changes a status.

mod findings;
pub mod hints;
mod investigate;
mod laws;
mod learner;
mod search;
mod step_code;
mod trace;
pub mod variants;

pub use findings::{Findings, StepFindings, Suspect, Trace, TracedLine};
pub use investigate::{Investigator, is_worth_investigating};
pub use laws::try_laws;
pub use learner::{explain, trace};
pub use step_code::StepCode;
