//! Hints for the step that fails now, one more each time.

use std::{fs, path::PathBuf};

use anyhow::Result;
use course::{Course, Lesson, Suspects};
use plumbing::files;
use serde::{Deserialize, Serialize};

use crate::{Checker, StepVerdict, Suspect, Verdict};

pub struct Hints {
    pub step: String,
    /// From a nudge to nearly the answer. Backticks mark code, and so does an indented line.
    pub shown: Vec<String>,
    pub in_all: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Counter {
    given: usize,
    /// An edit that was not yet shown has to be asked for.
    last_edit: Vec<String>,
}

/// Those given so far. `None` if there is no step to hint at.
pub fn given(checker: &Checker, lesson: &Lesson) -> Result<Option<Hints>> {
    advanced(checker, lesson, 0)
}

/// Those given so far, and a new one if there is one.
pub fn next(checker: &Checker, lesson: &Lesson) -> Result<Option<Hints>> {
    advanced(checker, lesson, 1)
}

/// Starts the lesson's hints from the first again.
pub fn forget(course: &Course, lesson: &Lesson) {
    let _ = fs::remove_dir_all(folder(course, lesson));
}

/// The step that a hint would be for.
pub fn step(verdict: &Verdict) -> Option<&StepVerdict> {
    verdict
        .current_step()
        .filter(|_| verdict.has_steps_to_show())
}

fn advanced(checker: &Checker, lesson: &Lesson, more: usize) -> Result<Option<Hints>> {
    let (verdict, lesson) = (checker.investigated(lesson)?, lesson.reloaded()?);
    let Some(step) = step(&verdict) else {
        return Ok(None);
    };
    let written = lesson.steps.iter().filter(|it| it.name == step.name);
    let mut ladder: Vec<String> = written.flat_map(|it| it.hints.clone()).collect();
    let suspects = step.best_repair();
    if !suspects.is_empty() {
        let closer: Vec<String> = suspects.iter().map(closer_look).collect();
        let rung = match lesson.suspects {
            Suspects::OnHint => ladder.len(),
            _ => 0,
        };
        ladder.insert(rung, closer.join(" "));
    }
    let edit: Vec<String> = suspects.iter().flat_map(|it| it.edit.clone()).collect();
    let before_the_edit = ladder.len();
    if !edit.is_empty() && checker.course.hints_show_edits() {
        ladder.push(format!(
            "With this edit, the step passes:\n  {}",
            edit.join("\n  ")
        ));
    }

    let path = folder(checker.course, &lesson).join(&step.name);
    let text = fs::read_to_string(&path).unwrap_or_default();
    let mut counter: Counter = serde_json::from_str(&text).unwrap_or_default();
    if counter.last_edit != edit {
        counter.given = counter.given.min(before_the_edit);
    }
    let (given, in_all) = (ladder.len().min(counter.given + more), ladder.len());
    if more > 0 {
        let last_edit = edit;
        files::write(&path, serde_json::to_string(&Counter { given, last_edit })?)?;
    }
    ladder.truncate(given);
    Ok(Some(Hints {
        step: step.name.clone(),
        shown: ladder,
        in_all,
    }))
}

fn closer_look(suspect: &Suspect) -> String {
    let (line, part) = (suspect.place.line, &suspect.part);
    format!("On line {line}, look at `{part}`. {}", suspect.question)
}

/// It changes when a hint is given.
pub fn folder(course: &Course, lesson: &Lesson) -> PathBuf {
    course.state_folder().join("hints").join(&lesson.id)
}
