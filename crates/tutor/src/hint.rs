//! Hints for the step that fails now, one more each time.

use std::fs;

use anyhow::Result;
use checker::{Outline, Status, Verdict};
use course::{Course, Lesson, Part, Side, Step};
use plumbing::{files, text::without_colour};

use crate::show::{BOLD, FAINT};

/// The hints given so far, and a new one.
pub fn next(course: &Course, lesson: &Lesson, verdict: &Verdict) -> Result<String> {
    let id = &lesson.id;
    if verdict.passed() {
        return Ok(format!("{id} passes, so there is nothing left to hint at."));
    }
    let Some(step) = step(lesson, verdict) else {
        return Ok(format!(
            "{id} does not compile. Start with this:\n\n{}",
            verdict.message
        ));
    };
    let counter = folder(course, lesson).join(&step.name);
    let given: usize = fs::read_to_string(&counter)
        .ok()
        .and_then(|text| text.parse().ok())
        .unwrap_or(0);
    let (shown, all) = (step.hints.len().min(given + 1), step.hints.len());
    files::write(&counter, shown.to_string())?;

    let mut text = format!(
        "{BOLD}Hint {shown} of {all} for `{}` in {id}{BOLD:#}",
        step.name
    );
    for (i, hint) in step.hints[..shown].iter().enumerate() {
        let style = if i + 1 < shown {
            FAINT
        } else {
            anstyle::Style::new()
        };
        text += &format!("\n  {style}{}. {hint}{style:#}", i + 1);
    }
    if given >= all && course.has_solutions() {
        text += &format!(
            "\nThat was the last. `cargo xtask solution {} --force` shows the answer.",
            lesson.number()
        );
    }
    Ok(text)
}

/// The step that a hint would be for.
pub fn step<'a>(lesson: &'a Lesson, verdict: &Verdict) -> Option<&'a Step> {
    if verdict.status == Status::CompileError {
        return step_with_the_error(lesson, verdict);
    }
    let current = verdict.current_step()?;
    lesson.steps.iter().find(|step| step.name == current.name)
}

/// Starts the lesson's hints from the first again.
pub fn forget(course: &Course, lesson: &Lesson) {
    let _ = fs::remove_dir_all(folder(course, lesson));
}

fn folder(course: &Course, lesson: &Lesson) -> std::path::PathBuf {
    course.state_folder().join("hints").join(&lesson.id)
}

fn step_with_the_error<'a>(lesson: &'a Lesson, verdict: &Verdict) -> Option<&'a Step> {
    let message = without_colour(&verdict.message);
    let after_file = message.split_once(&format!("{}.rs:", lesson.id))?.1;
    let line: usize = after_file.split(':').next()?.parse().ok()?;
    let source = fs::read_to_string(lesson.path(Part::Answer(Side::Exercises))).ok()?;
    let outline = Outline::of(&source);
    lesson.steps.iter().find(|step| {
        outline.bytes_of(&step.name).is_some_and(|bytes| {
            let line_at = |byte: usize| source[..byte].split('\n').count();
            (line_at(bytes.start)..=line_at(bytes.end)).contains(&line)
        })
    })
}
