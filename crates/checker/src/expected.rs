//! What an answer is compared with. Checking and grading differ in this, and in the sandbox.

use std::{
    collections::HashMap,
    sync::{Mutex, OnceLock},
};

use anyhow::{Context, Result, anyhow, ensure};
use course::{Lesson, Part, Side, Step};
use record::{Case, MAIN};

use crate::{
    Fingerprint, Program, Status, Workbench, investigate::Searched, snapshot, step_status,
};

pub struct Expected {
    pub lesson: Lesson,
    /// The record of each step on the public inputs.
    pub(crate) steps: Vec<Vec<Case>>,
    /// The plots of `main`.
    pub(crate) targets: Vec<Case>,
    pub(crate) reference: Option<Reference>,
    mistakes: OnceLock<Vec<Fingerprint>>,
    /// By the code that was searched. In a class, many make the same slip in the same words.
    pub(crate) searches: Mutex<HashMap<String, Searched>>,
}

/// What only a grader has.
pub(crate) struct Reference {
    pub source: String,
    pub program: Program,
    pub seed: u64,
    /// The record of each step on the inputs of that seed.
    pub steps: Vec<Vec<Case>>,
}

impl Expected {
    /// From the lesson's snapshots.
    pub fn load(lesson: &Lesson) -> Result<Self> {
        let cases = |step: &Step| snapshot::cases(lesson, &step.name);
        Ok(Self {
            lesson: lesson.clone(),
            steps: lesson.steps.iter().map(cases).collect::<Result<_>>()?,
            targets: snapshot::cases(lesson, MAIN)?,
            reference: None,
            mistakes: OnceLock::new(),
            searches: Mutex::default(),
        })
    }

    /// Also from the solution, run on the inputs of `seed` as answers will be.
    pub fn with_hidden_data(lesson: &Lesson, bench: &Workbench, seed: u64) -> Result<Self> {
        let mut expected = Self::load(lesson)?;
        let source = lesson.read(Part::Answer(Side::Solutions))?;
        let build = bench
            .compile_all(Side::Solutions, &[(lesson, &source)])
            .remove(0)?;
        // rustc's message quotes the solution, so it is for the terminal alone.
        let program = build.whole().map_err(|error| {
            eprintln!("{error}");
            anyhow!("the reference solution does not compile")
        })?;
        let hidden = |step: &Step| {
            let run = bench.run(&program, &step.name, Some(seed))?;
            ensure!(
                step_status(step, &run.cases, &run) == Status::Passed,
                "the reference solution of `{}` fails on this secret's hidden data",
                step.name
            );
            Ok(run.cases)
        };
        let steps = lesson.steps.iter().map(hidden).collect::<Result<_>>()?;
        expected.reference = Some(Reference {
            source,
            program,
            seed,
            steps,
        });
        (0..lesson.steps.len()).try_for_each(|i| expected.ensure_reference_passes(bench, i))?;
        Ok(expected)
    }

    /// A full disk or a deleted library looks like a student's failure, but fails this too.
    pub(crate) fn ensure_reference_passes(&self, bench: &Workbench, index: usize) -> Result<()> {
        let Some(reference) = &self.reference else {
            return Ok(());
        };
        let step = self
            .lesson
            .steps
            .get(index)
            .context("there is no such step")?;
        let run = bench.run(&reference.program, &step.name, None)?;
        let status = step_status(step, &self.steps[index], &run);
        ensure!(
            status == Status::Passed,
            "the reference solution of `{}` does not pass here ({}); if it was edited, run `cargo xtask renew` {}",
            step.name,
            status.name(),
            run.output
        );
        Ok(())
    }

    /// Read on first use, since a right answer needs none.
    pub(crate) fn mistakes(&self) -> Result<&[Fingerprint]> {
        if let Some(known) = self.mistakes.get() {
            return Ok(known);
        }
        let known = snapshot::fingerprints(&self.lesson)?;
        Ok(self.mistakes.get_or_init(|| known))
    }
}
