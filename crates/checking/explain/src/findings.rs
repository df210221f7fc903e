//! What an investigation adds to a verdict.

use std::{collections::HashSet, time::Duration};

use checker::{Input, Place, Verdict};
use serde::{Deserialize, Serialize};

use crate::advice::Advice;

/// Later errors often follow from the first ones.
const MOST_FAULTY_LINES: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub advice: Vec<Advice>,
    /// One for each step that was investigated.
    pub steps: Vec<StepFindings>,
    /// The time limit, if some work was stopped by it.
    pub(crate) stopped_at: Option<Duration>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepFindings {
    pub name: String,
    /// At most two, the best first.
    pub suspects: Vec<Suspect>,
    /// Whether the search was stopped by its time limit before it had found any.
    pub ran_out_of_time: bool,
    /// It is made if there is no suspect, no broken law and no mended line.
    pub trace: Option<Trace>,
}

/// A line on which a small edit was seen to make a step pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suspect {
    pub place: Place,
    /// It tells the kind of the edit, but not the edit.
    pub question: String,
    /// Whether the other suspect's edit is needed too.
    pub is_one_of_two: bool,
    /// The code on that line which the edit changes.
    pub(crate) part: String,
    /// The lines before and after, as in a diff.
    pub(crate) edit: Vec<String>,
}

/// The values of a step on one input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    pub input: Input,
    /// The step, and then the helpers that it calls.
    pub lines: Vec<TracedLine>,
    /// What it returned, or how it stopped.
    pub ending: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TracedLine {
    pub number: usize,
    pub code: String,
    /// Each is like `k = 2: sum = 4.5`, where the loop's counters come first.
    pub values: Vec<String>,
}

impl Findings {
    pub fn of(&self, step: &str) -> Option<&StepFindings> {
        self.steps.iter().find(|it| it.name == step)
    }

    pub fn advice_on<'a>(&'a self, step: &'a str) -> impl Iterator<Item = &'a Advice> {
        let is_for_it = move |it: &&Advice| it.steps.iter().any(|name| name == step);
        self.advice.iter().filter(is_for_it)
    }

    /// The first compile errors, each in brief and with its advice. The advice on a line that rustc
    /// has not reached yet has a sentence of ours in place of an error.
    pub fn compile_errors(&self, verdict: &Verdict) -> Vec<(String, String)> {
        let advice = || self.advice.iter().filter(|it| it.is_for_compile_error);
        let mut rows = Vec::from_iter(verdict.errors.iter().map(|it| (it.line, it.brief.clone())));
        rows.sort_by_key(|row| row.0);
        // If the advice mends everything, the errors without any only follow from the others.
        if advice().any(|it| it.leaves_no_error) {
            rows.retain(|row| row.0.is_none() || advice().any(|it| it.line == row.0));
        }
        rows.extend(advice().flat_map(|it| it.line).map(|line| {
            (
                Some(line),
                format!("Line {line} has an error too, which rustc reports later."),
            )
        }));
        let mut seen = HashSet::new();
        rows.retain(|(line, _)| line.is_none_or(|line| seen.insert(line)));
        let with_advice = |(line, error)| {
            (
                error,
                advice()
                    .filter(|it| it.line == line)
                    .map(Advice::text)
                    .collect(),
            )
        };
        rows.into_iter()
            .take(MOST_FAULTY_LINES)
            .map(with_advice)
            .collect()
    }

    pub fn suspects(&self, step: &str) -> &[Suspect] {
        self.of(step).map_or(&[], |it| &it.suspects)
    }
}

impl StepFindings {
    /// So that a learner does not conclude that no small edit would do.
    pub fn time_notice(&self) -> Option<String> {
        self.ran_out_of_time.then(|| {
            format!(
                "The search for a faulty line in `{}` ran out of time. Setting the variable \
                 `POLYLINGS_SEARCH_SECONDS` to more seconds gives it longer.",
                self.name
            )
        })
    }

    /// For each suspect, the sentence that goes before its line of code.
    pub fn pointers(&self) -> impl Iterator<Item = (String, &Suspect)> {
        self.suspects.iter().enumerate().map(|(i, suspect)| {
            let (name, line) = (&self.name, suspect.place.line);
            let sentence = match (i, suspect.is_one_of_two) {
                (0, false) => format!(
                    "In `{name}`, look at line {line}: one change there makes the step pass."
                ),
                (0, true) => format!(
                    "In `{name}`, two changes together make the step pass. One is on line {line}."
                ),
                (_, false) => format!("A change on line {line} would do it too."),
                (_, true) => format!("The other is on line {line}."),
            };
            (sentence, suspect)
        })
    }
}
