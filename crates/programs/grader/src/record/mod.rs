//! What an assignment's folder stores: the log of facts, the settings, the marks and the secret.

mod deadline;
mod facts;
mod log;
mod marks;
mod memory;
mod migrate;
mod questions;
mod secret;
mod settings;
mod tasks;
mod withdraw;

pub use deadline::{Deadline, Timing};
pub use facts::{Event, Facts};
pub use log::{Fact, Record, Sent};
pub use marks::{MarkRow, MarksFolder};
pub use memory::{Change, MarkBasis, Memory, PartStanding, Standing};
pub use migrate::migrate;
pub use questions::{Question, answers_in, blank_answers};
pub use secret::Secret;
pub use settings::Settings;
pub use tasks::Task;
pub use withdraw::set_withdrawn;
