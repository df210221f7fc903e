//! Learning platforms. Nothing outside this module knows one from another.
//!
//! To add a platform, write one file that implements the trait `Platform`, and list it in `known.rs`.

mod blackboard;
mod brightspace;
mod canvas;
mod folders;
mod known;
mod moodle;
mod people;
mod platform;
mod roster;

pub use known::{BY_HAND, by_id, labels, of_export, read_roster};
pub use people::{Directory, Person};
pub use platform::{
    Address, Cell, Column, Entry, Form, Label, Lms, Quirk, Recipient, RowStatus, Wanted,
};
pub use roster::{Roster, Row};
