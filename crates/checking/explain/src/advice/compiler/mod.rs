//! Advice on compile errors. They are mended one after another, in a copy of the answer.

mod draft;
mod errors;
mod proposals;

use anyhow::Result;
use checker::{Harness, Verdict};
use course::Lesson;
use sandbox::Cancelled;
use source::{Outline, line_at};

use super::{Advice, rules::COMPILER};
use draft::Draft;
use errors::{Error, errors_of};
use proposals::proposals;

const MOST_ERRORS: usize = 12;

pub(super) fn advise(
    harness: &Harness,
    lesson: &Lesson,
    source: &str,
    verdict: &Verdict,
) -> Result<Vec<Advice>> {
    let outline = Outline::of(source);
    let function_at = |&line: &usize| {
        let mut functions = outline.functions.iter();
        let found = functions.rfind(|it| line_at(source, it.whole.start) <= line)?;
        (line <= line_at(source, found.whole.end)).then(|| found.name.clone())
    };
    let lines: Vec<usize> = verdict.errors.iter().flat_map(|it| it.line).collect();
    let mut broken: Vec<String> = lines.iter().filter_map(function_at).collect();
    // rustc reports a missing brace at the end of the file.
    let unparsed = outline.functions.iter().filter(|it| !it.parses);
    broken.extend(unparsed.map(|it| it.name.clone()));
    let (mut draft, mut advice) = (Draft::default(), Vec::new());
    draft.source = outline.with_only(source, &broken);
    match mend_all(harness, lesson, &lines, &mut draft, &mut advice) {
        Err(error) if !error.is::<Cancelled>() => return Err(error),
        _ => {}
    }
    // An error that remains can hide others, so then less is certain.
    let heading = match (draft.errors.is_empty(), advice.len()) {
        (true, 1) => "This compiles:",
        (true, _) => "Together with the other changes, this compiles:",
        (false, _) => "With this change, the error is gone:",
    };
    for one in &mut advice {
        let is_clean = |&line: &usize| draft.errors.iter().all(|it| it.line != line);
        if one.changed_lines.iter().chain(&one.line).all(is_clean) {
            one.show_mend(heading, &draft.source);
        }
        let function = one.line.as_ref().and_then(function_at).unwrap_or_default();
        one.steps = steps_with(lesson, &outline, &function);
        (one.is_for_compile_error, one.leaves_no_error) = (true, draft.errors.is_empty());
    }
    Ok(advice)
}

/// `lines` are those of the verdict's errors.
fn mend_all(
    harness: &Harness,
    lesson: &Lesson,
    lines: &[usize],
    draft: &mut Draft,
    advice: &mut Vec<Advice>,
) -> Result<()> {
    // The tables are read while the compiler runs.
    std::thread::spawn(|| COMPILER.len());
    draft.errors = errors_of(harness, lesson, &[&draft.source])?.remove(0);
    // Here the answer is a module, so a `crate::` path can cause an error that the learner does not have.
    let mut given_up = draft.errors.clone();
    given_up.retain(|it| !lines.contains(&it.line));
    for _ in 0..MOST_ERRORS {
        let is_new = |error: &&Error| !given_up.iter().any(|it| it.is_same_as(error));
        let Some(error) = draft.errors.iter().find(is_new).cloned() else {
            break;
        };
        // Where an earlier error has left a type unknown, rustc may wrongly object to a `?`.
        if !given_up.is_empty() && error.message.contains("can only be applied to values") {
            given_up.push(error);
        } else if let Some(mended) = draft.mend(harness, lesson, &error)? {
            let one = Advice::at(advice, error.line);
            mended.rules.iter().for_each(|rule| one.add(&rule.says));
            one.note_change(&draft.source, &mended.source);
            *draft = mended;
        } else {
            if let Some(sure) = proposals(lesson, &draft.source, &error)
                .iter()
                .find(|it| it.is_sure)
            {
                Advice::at(advice, error.line).add(&sure.rule.says);
            }
            given_up.push(error);
        }
    }
    Ok(())
}

/// The step of this name, or the steps that call the helper of this name.
fn steps_with(lesson: &Lesson, outline: &Outline, function: &str) -> Vec<String> {
    let is_helper = |name: &str| !lesson.has_step(name);
    let calls = |step: &str| outline.reached_from(step, is_helper).contains(function);
    let steps = lesson.steps.iter().map(|step| step.name.clone());
    steps
        .filter(|it| it == function || is_helper(function) && calls(it))
        .collect()
}
