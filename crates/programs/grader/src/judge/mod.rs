//! Builds, runs and searches students' answers. No other module of the grader has the checker do work.

mod bench;
mod mend;
mod verdicts;
mod workshop;

pub(crate) use bench::{Judge, without_panic};
pub(crate) use verdicts::{Judged, JudgedStep, Judgement, Verdicts};
pub(crate) use workshop::Workshop;
