//! What an answer is compared with.

use anyhow::Result;
use course::{Lesson, Step};
use record::{Case, MAIN};

use crate::{mistake::Fingerprint, snapshot};

/// A lesson's snapshots.
pub struct Expected {
    pub lesson: Lesson,
    /// The record of each step on the public inputs.
    pub steps: Vec<Vec<Case>>,
    /// The plots of `main`.
    pub(crate) targets: Vec<Case>,
    pub(crate) mistakes: Vec<Fingerprint>,
}

impl Expected {
    pub fn load(lesson: &Lesson) -> Result<Self> {
        let cases = |step: &Step| snapshot::cases(lesson, &step.name);
        Ok(Self {
            lesson: lesson.clone(),
            steps: lesson.steps.iter().map(cases).collect::<Result<_>>()?,
            targets: snapshot::cases(lesson, MAIN)?,
            mistakes: snapshot::fingerprints(lesson)?,
        })
    }
}
