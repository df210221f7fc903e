//! Builds, runs and searches students' answers. No other module of the grader has the checker do work.

mod bench;
mod mend;
mod sandbox;
mod verdicts;

pub(crate) use bench::{Judge, Workshop, without_panic};
pub(crate) use verdicts::{Judged, JudgedStep, Judgement, Verdicts};
