//! What the checker and an answer's process tell each other.
//!
//! The checker starts the process with a [`Request`], and the process writes [`Event`]s to a file.
//! The functions that read and write JSON are not generic. So that code is compiled once, here, and
//! not again with every answer.

mod event;
mod preview;
mod request;
mod value;

pub use event::{BrokenLaw, EVENTS_FILE, Event, Note, Stop};
pub use preview::{number, number_unlike, shape};
pub use request::{CallTimes, LAWS, MAIN, REQUEST_VARIABLE, Request, Task, Trial};
pub use value::{Call, Case, Value, cases_from_json};
