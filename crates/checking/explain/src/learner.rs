//! Investigates a learner's files, and caches the findings beside the verdicts.

use anyhow::Result;
use checker::{Checker, Status, Verdict};
use course::{Lesson, Suspects};

use crate::{
    findings::{Findings, Trace},
    investigate::Investigator,
    step_code::StepCode,
    trace::trace as trace_code,
};

/// The verdict on a lesson's file as it is now, with the findings that are shown unasked. Those
/// take up to five seconds.
pub fn explain(checker: &Checker, lesson: &Lesson) -> Result<(Verdict, Findings)> {
    match lesson.suspects {
        Suspects::Shown => investigate(checker, lesson),
        Suspects::OnHint | Suspects::Never => Ok((checker.verdict(lesson)?, Findings::default())),
    }
}

/// The same, also for a lesson that keeps its findings for the hints.
pub(crate) fn investigate(checker: &Checker, lesson: &Lesson) -> Result<(Verdict, Findings)> {
    // This is not the verdict's lock, so that the check of a new save does not wait for a search.
    let _searching = checker.lock(lesson, "search")?;
    let (answer, verdict) = checker.check(lesson, &|_| {})?;
    let Some(source) = answer
        .source
        .filter(|_| verdict.steps.iter().any(|it| it.is_wrong()))
    else {
        return Ok((verdict, Findings::default()));
    };
    let (investigator, entry) = (Investigator::new()?, checker.entry(lesson, "findings"));
    if let Some(findings) = investigator.cached(&entry, &answer.key) {
        return Ok((verdict, findings));
    }
    let findings =
        investigator.investigate(checker.harness()?, &answer.lesson, &source, &verdict)?;
    entry.put(&answer.key, &findings)?;
    Ok((verdict, findings))
}

/// The values in a step, on the first input that it fails on or else on the first of all. `None`
/// if the step does not compile, or is too large to be parsed.
pub fn trace(checker: &Checker, lesson: &Lesson, step: &str) -> Result<Option<Trace>> {
    let (answer, verdict) = checker.check(lesson, &|_| {})?;
    let mut steps = verdict.steps.iter();
    let found = steps.find(|it| it.name == step && it.status != Status::CompileError);
    let (Some(found), Some(source)) = (found, answer.source) else {
        return Ok(None);
    };
    let source = verdict.compiling_source(&source);
    let harness = checker.harness()?;
    let Some(code) = StepCode::new(&answer.lesson, step, &source, harness.cancel()) else {
        harness.cancel().check()?;
        return Ok(None);
    };
    trace_code(harness, &code, found)
}
