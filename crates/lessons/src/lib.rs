//! A module for each lesson. The build script finds its `probes.rs`, which declares the
//! other two files.
//!
//! - `probes.rs` has the inputs that the steps are called with: one probe for each step, with the
//!   step's name.
//! - `laws.rs` has properties of each step, which help to explain a wrong answer.
//! - `illustrations.rs` has the data and the plots that the lesson's `main` asks for. They are
//!   compiled once here, and not each time that a learner saves, so none of them is generic.
//!
//! Learners can read and call all of this, so it must not contain the answer to any step.

// These functions spell out a step's signature, and are often clearer without an alias for it.
#![allow(clippy::type_complexity)]
// A handout may lack every lesson that uses one of the shared functions.
#[allow(dead_code)]
mod inputs;
#[allow(dead_code)]
mod laws;
#[allow(dead_code)]
mod outcome;
#[allow(dead_code)]
mod series;

include!(concat!(env!("OUT_DIR"), "/lessons.rs"));
