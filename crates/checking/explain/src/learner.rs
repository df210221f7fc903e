//! Investigates a learner's files, and caches the findings beside the verdicts.

use anyhow::Result;
use checker::{Checker, Status, Verdict};
use course::{Lesson, Suspects};

use crate::{
    findings::{Findings, Trace},
    investigate::{Investigator, is_worth_investigating},
    step_code::StepCode,
    trace::trace as trace_code,
};

/// The verdict on a lesson's file as it is now, with its advice. That takes a moment.
pub fn advise(checker: &Checker, lesson: &Lesson) -> Result<(Verdict, Findings)> {
    investigate(checker, lesson, false)
}

/// The same, with all the findings that are shown unasked. Those take up to five seconds.
pub fn explain(checker: &Checker, lesson: &Lesson) -> Result<(Verdict, Findings)> {
    investigate(checker, lesson, lesson.suspects == Suspects::Shown)
}

pub(crate) fn investigate(
    checker: &Checker,
    lesson: &Lesson,
    searches: bool,
) -> Result<(Verdict, Findings)> {
    // This is not the verdict's lock, so that the check of a new save does not wait for a search.
    let _searching = checker.lock(lesson, "search")?;
    let (answer, verdict) = checker.check(lesson, &|_| {})?;
    let Some(source) = answer.source.filter(|_| is_worth_investigating(&verdict)) else {
        return Ok((verdict, Findings::default()));
    };
    let (investigator, lesson) = (Investigator::new()?, &answer.lesson);
    let mut findings =
        investigator.cached(&checker.entry(lesson, "advice"), &answer.key, || {
            investigator.advise(checker.harness()?, lesson, &source, &verdict)
        })?;
    if searches {
        findings = investigator.cached(&checker.entry(lesson, "findings"), &answer.key, || {
            investigator.investigate(checker.harness()?, lesson, &source, &verdict, findings)
        })?;
    }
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
