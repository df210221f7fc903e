//! Reads a lesson's insta snapshots.
//!
//! They hold full-precision JSON and are compared as numbers, so no `INSTA_*` variable and no
//! difference in a last digit affects a verdict.

use std::path::Path;

use anyhow::{Context, Result};
use course::{Lesson, Part};
use record::Case;

use crate::mistake::Fingerprint;

/// The snapshot that holds a lesson's [`Fingerprint`]s. The others are named after their steps.
pub const MISTAKES: &str = "mistakes";

/// What the reference records for a step, or the plots of its `main`.
pub fn cases(lesson: &Lesson, step: &str) -> Result<Vec<Case>> {
    load(&lesson.path(Part::Snapshot(step)), record::cases_from_json)
}

pub fn fingerprints(lesson: &Lesson) -> Result<Vec<Fingerprint>> {
    load(&lesson.path(Part::Snapshot(MISTAKES)), |text| {
        serde_json::from_str(text)
    })
}

/// The seeds of further inputs, on which a proposed edit has to pass too. A grader's seeds come
/// from its secret, so these reveal nothing about them.
pub const FURTHER_SEEDS: [u64; 2] = [1, 2];

/// The name of the snapshot that holds a step's results on the inputs of the [`FURTHER_SEEDS`].
pub fn further_name(step: &str) -> String {
    format!("{step}-seeds")
}

pub fn further_cases(lesson: &Lesson, step: &str) -> Result<Vec<Vec<Case>>> {
    load(&lesson.path(Part::Snapshot(&further_name(step))), |text| {
        serde_json::from_str(text)
    })
}

fn load<T>(path: &Path, parse: fn(&str) -> serde_json::Result<T>) -> Result<T> {
    let read = || -> Result<T> {
        // A header between two lines of dashes comes first. Having insta skip it would lengthen a
        // learner's first build.
        let text = plumbing::files::read_text(path)?;
        let (_, body) = text.split_once("\n---").context("it has no header")?;
        Ok(parse(body)?)
    };
    read().with_context(|| format!("the snapshot {} is missing or damaged", path.display()))
}
