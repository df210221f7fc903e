//! What an investigation adds to a verdict.

use std::time::Duration;

use checker::{Input, Place};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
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
    /// It is made if there is no suspect.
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
