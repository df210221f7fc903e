//! Hints for the step that fails now, one more each time.

use std::{fs, path::PathBuf};

use anyhow::Result;
use checker::{Checker, StepVerdict, Verdict};
use course::{Course, Lesson, Part, Suspects};
use plumbing::files;
use serde::{Deserialize, Serialize};
use source::Outline;

use crate::{advice::Advice, findings::Suspect, learner::investigate};

const ALREADY_THERE: &str = "Your code already has these calls, so compare how it uses them.";

pub struct Hints {
    pub step: String,
    /// What the checker has found out about the step. It comes before the hints.
    pub advice: Vec<String>,
    /// From the most general to the most direct. Backticks mark code, and so does an indented line.
    pub shown: Vec<String>,
    pub in_all: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Counter {
    given: usize,
    /// If the edit changes, the learner has to ask again before the new one is shown.
    last_edit: Vec<String>,
}

/// Those given so far. `None` if there is no step to hint at.
pub fn given(checker: &Checker, lesson: &Lesson) -> Result<Option<Hints>> {
    with_more(checker, lesson, 0)
}

/// Those given so far, and a new one if there is one.
pub fn next(checker: &Checker, lesson: &Lesson) -> Result<Option<Hints>> {
    with_more(checker, lesson, 1)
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

fn with_more(checker: &Checker, lesson: &Lesson, more: usize) -> Result<Option<Hints>> {
    let ((verdict, findings), lesson) = (investigate(checker, lesson, true)?, lesson.reloaded()?);
    let Some(step) = step(&verdict) else {
        return Ok(None);
    };
    let written = lesson.steps.iter().filter(|it| it.name == step.name);
    let mut hints: Vec<String> = written.flat_map(|it| it.hints.clone()).collect();
    let source = lesson.read(Part::Answer(checker.side)).unwrap_or_default();
    let code = Outline::of(&source)
        .bytes_of(&step.name)
        .map_or("", |it| &source[it]);
    let followed = hints.extract_if(.., |hint| is_followed(hint, code));
    let followed = Vec::from_iter(followed.map(|hint| format!("{ALREADY_THERE} {hint}")));
    hints.extend(followed);
    // A second suspect is needed only if it takes both edits to pass.
    let suspects = match findings.suspects(&step.name) {
        [first, ..] if !first.is_one_of_two => std::slice::from_ref(first),
        all => all,
    };
    if !suspects.is_empty() {
        let closer: Vec<String> = suspects.iter().map(closer_look).collect();
        let position = match lesson.suspects {
            Suspects::OnHint => hints.len(),
            _ => 0,
        };
        hints.insert(position, closer.join(" "));
    }
    let edit: Vec<String> = suspects.iter().flat_map(|it| it.edit.clone()).collect();
    let before_the_edit = hints.len();
    if !edit.is_empty() && checker.course.hints_show_edits() {
        hints.push(format!(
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
    let (given, in_all) = (hints.len().min(counter.given + more), hints.len());
    if more > 0 {
        let last_edit = if given > before_the_edit {
            edit
        } else {
            Vec::new()
        };
        files::write(&path, serde_json::to_string(&Counter { given, last_edit })?)?;
    }
    hints.truncate(given);
    Ok(Some(Hints {
        step: step.name.clone(),
        advice: findings.advice_on(&step.name).map(with_line).collect(),
        shown: hints,
        in_all,
    }))
}

/// Whether the hint shows some calls, and `code` has them all.
fn is_followed(hint: &str, code: &str) -> bool {
    let before_brackets = hint
        .split('`')
        .skip(1)
        .step_by(2)
        .flat_map(|it| it.split_inclusive('('));
    let names = before_brackets.filter_map(|it| {
        it.rsplit(|c: char| !c.is_alphanumeric() && !"_(".contains(c))
            .next()
    });
    let mut calls = names
        .filter(|it| it.len() > 1 && it.ends_with('('))
        .peekable();
    calls.peek().is_some() && calls.all(|call| code.contains(call))
}

/// Other advice names its line itself.
fn with_line(advice: &Advice) -> String {
    match advice.line.filter(|_| advice.is_for_compile_error) {
        Some(line) => format!("Line {line} does not compile. {}", advice.text()),
        None => advice.text(),
    }
}

fn closer_look(suspect: &Suspect) -> String {
    let (line, part) = (suspect.place.line, &suspect.part);
    format!("On line {line}, look at `{part}`. {}", suspect.question)
}

/// The folder that counts the lesson's hints. Its content changes when a hint is given.
pub fn folder(course: &Course, lesson: &Lesson) -> PathBuf {
    course.state_folder().join("hints").join(&lesson.id)
}
