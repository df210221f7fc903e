//! Says in our own words why an answer does not compile, stops with an error, or is wrong.

pub(crate) mod candle;
mod compiler;
pub(crate) mod laws;
mod rules;

use std::collections::BTreeSet;

use anyhow::Result;
use checker::{Cause, Harness, StepVerdict, Verdict, build::as_text};
use course::{Lesson, Step, Suspects};
use plumbing::text::printable;
use sandbox::Cancelled;
use serde::{Deserialize, Serialize};

/// In bytes. Matching patterns cannot be interrupted, so this bounds its time.
const LONGEST_SOURCE: usize = 100_000;
/// A law's sentences come from the answer's process, and so can be of any length.
const LONGEST_SENTENCE: usize = 1500;
const MOST_MENDED_LINES: usize = 16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Advice {
    /// The steps that it is for. There are none if it is for code that no step calls.
    pub steps: Vec<String>,
    pub line: Option<usize>,
    pub is_for_compile_error: bool,
    /// Whether the answer compiles after the changes in this and the other advice.
    pub(crate) leaves_no_error: bool,
    /// What was observed in this answer.
    seen: Vec<String>,
    /// The rules or the idea. They are the same words for everyone who makes this mistake.
    pub rules: Vec<String>,
    /// A sentence, and then the learner's own lines after a change that was tried.
    mend: String,
    changed_lines: BTreeSet<usize>,
}

impl Advice {
    /// Sentences in which backticks mark code. Lines of code may follow, which are indented.
    pub fn text(&self) -> String {
        let lines = self.seen.iter().chain(&self.rules).chain([&self.mend]);
        printable(
            Vec::from_iter(lines.map(String::as_str))
                .join("\n")
                .trim_end(),
        )
    }

    /// Whether it has only the rule that an error breaks, which the step's values can add to.
    pub(crate) fn leaves_cause_open(&self) -> bool {
        self.line.is_some() && self.mend.is_empty()
    }

    /// The one of `all` that is for this line. It is added if there is none.
    fn at(all: &mut Vec<Self>, line: usize) -> &mut Self {
        let index = all
            .iter()
            .position(|it| it.line == Some(line) || it.changed_lines.contains(&line));
        let index = index.unwrap_or_else(|| {
            all.push(Self {
                line: Some(line),
                ..Self::default()
            });
            all.len() - 1
        });
        &mut all[index]
    }

    fn observe(&mut self, seen: &str) {
        self.seen
            .extend((!seen.is_empty()).then(|| seen.chars().take(LONGEST_SENTENCE).collect()));
    }

    fn add(&mut self, rule: &str) {
        if self.rules.iter().all(|known| known != rule) {
            self.rules
                .push(rule.chars().take(LONGEST_SENTENCE).collect());
        }
    }

    fn note_change(&mut self, before: &str, after: &str) {
        let lines = (1..).zip(before.lines().zip(after.lines()));
        self.changed_lines
            .extend(lines.filter(|(_, (old, new))| old != new).map(|it| it.0));
    }

    fn show_mend(&mut self, heading: &str, source: &str) {
        let mut shown = Vec::new();
        for (number, code) in (1..).zip(source.lines().map(str::trim)) {
            let code = if code.is_empty() {
                "// Delete this line."
            } else {
                code
            };
            shown.extend(
                self.changed_lines
                    .contains(&number)
                    .then(|| format!("\n  {number:3} | {code}")),
            );
        }
        if (1..=MOST_MENDED_LINES).contains(&shown.len()) {
            self.mend = heading.to_owned() + &shown.concat();
        }
    }
}

/// `verdict` is the one on `source`. If the harness is cancelled, it returns the advice so far.
pub(crate) fn advise(
    harness: &Harness,
    lesson: &Lesson,
    source: &[u8],
    verdict: &Verdict,
) -> Result<Vec<Advice>> {
    let mut all = Vec::new();
    if source.len() > LONGEST_SOURCE {
        return Ok(all);
    }
    // An error without a line, such as a changed signature, causes others that need no advice.
    if !verdict.errors.is_empty() && verdict.errors.iter().all(|it| it.line.is_some()) {
        all = compiler::advise(harness, lesson, &as_text(source), verdict)?;
    }
    let source = verdict.compiling_source(source);
    for (step, judged) in lesson
        .steps
        .iter()
        .zip(&verdict.steps)
        .filter(|it| it.1.is_wrong())
    {
        match advise_on_step(harness, lesson, &source, step, judged) {
            Err(error) if error.is::<Cancelled>() => break,
            advice => all.extend(advice?.into_iter().map(|it| Advice {
                steps: vec![step.name.clone()],
                ..it
            })),
        }
    }
    Ok(all)
}

fn advise_on_step(
    harness: &Harness,
    lesson: &Lesson,
    source: &str,
    step: &Step,
    judged: &StepVerdict,
) -> Result<Vec<Advice>> {
    let Some(diagnosis) = &judged.diagnosis else {
        return Ok(Vec::new());
    };
    let on_error = match &diagnosis.cause {
        Cause::Stopped(stop) if !stop.returned_ok => {
            candle::advise(harness, lesson, source, (step, judged.failing_case()), stop)?
        }
        Cause::Stopped(_) | Cause::Differs(_) => Vec::new(),
        _ => return Ok(Vec::new()),
    };
    // Where any method is allowed, a known mistake says only what kind of result it is.
    let is_explained = diagnosis.known.is_some() && lesson.suspects != Suspects::Never;
    // Random results would break laws that have nothing to do with their cause.
    match on_error.is_empty() && !is_explained && !diagnosis.varies {
        true => laws::advise(harness, lesson, source, &step.name),
        false => Ok(on_error),
    }
}
