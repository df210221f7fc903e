//! `cargo xtask trace`.

use anyhow::{Result, bail, ensure};
use checker::{Checker, Status};
use course::Lesson;
use plumbing::text::printable;

use crate::show;

/// The trace of the step named, or else of the one to work on, or else of the first.
pub fn of(checker: &Checker, lesson: &Lesson, step: Option<&str>) -> Result<String> {
    let verdict = checker.verdict(lesson)?;
    let names: Vec<&str> = verdict
        .steps
        .iter()
        .map(|step| step.name.as_str())
        .collect();
    let current = verdict.current_step().map(|step| step.name.as_str());
    let step = step
        .or(current)
        .or(names.first().copied())
        .unwrap_or_default();
    let (id, all) = (&lesson.id, names.join("`, `"));
    ensure!(
        names.contains(&step),
        "{id} has no step `{}`: it has `{all}`",
        printable(step)
    );
    if let Some(trace) = explain::trace(checker, lesson, step)? {
        return Ok(show::trace(step, &trace));
    }
    let mut steps = verdict.steps.iter();
    ensure!(
        steps.any(|it| it.name == step && it.status != Status::CompileError),
        "`{step}` has to compile first: `cargo xtask check {}` shows why it does not",
        lesson.number()
    );
    bail!("`{step}` compiles, but it is too long or too deeply nested to be traced")
}
