//! For each lesson, the inputs that its steps are called with: one probe for each step, named as
//! the step is. The build script finds each lesson's `probes.rs`.

// A probe spells out its step's signature, and is clearer without an alias for it.
#![allow(clippy::type_complexity)]
// A handout may lack every lesson that uses one of the shared inputs.
#[allow(dead_code)]
mod inputs;

include!(concat!(env!("OUT_DIR"), "/lessons.rs"));
