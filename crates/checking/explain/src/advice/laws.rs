//! Tries a step's laws on the learner's function.

use anyhow::Result;
use checker::{
    Harness, Run,
    build::{Profile, link},
    run,
};
use course::{Lesson, Side};
use record::{LAWS, Request};

use super::Advice;
use crate::step_code::StepCode;

/// The first law that the step breaks.
pub(super) fn advise(
    harness: &Harness,
    lesson: &Lesson,
    source: &str,
    step: &str,
) -> Result<Vec<Advice>> {
    let Some(code) = StepCode::new(lesson, step, source, harness.cancel()) else {
        return Ok(Vec::new());
    };
    let runs = try_laws(harness, lesson, code.tree.source(), &[step])?;
    let broken = runs
        .into_iter()
        .filter_map(|run| run.broken_law)
        .map(|law| {
            let mut advice = Advice::default();
            advice.observe(&law.seen);
            advice.add(&law.idea);
            advice
        });
    Ok(broken.collect())
}

/// Runs the laws of each of these `steps`, up to the first that breaks. There is no run if `source`
/// does not compile or the lesson has no laws.
pub fn try_laws(
    harness: &Harness,
    lesson: &Lesson,
    source: &str,
    steps: &[&str],
) -> Result<Vec<Run>> {
    let entries: Vec<String> = steps.iter().map(|step| format!("{LAWS}{step}")).collect();
    let entries: Vec<&str> = entries.iter().map(String::as_str).collect();
    let file = lesson.file(Side::Exercises);
    let linked = link(harness, lesson, (&file, source), &entries, Profile::Fast)?;
    let Some(program) = linked.compiled.program else {
        return Ok(Vec::new());
    };
    let run_entry = |entry: &&str| run(harness, &program, &Request::new(entry, None));
    entries.iter().map(run_entry).collect()
}
