//! What a step was given and what it returned, as plain data.
//!
//! An answer's process writes [`Event`]s; the checker reads them and reaches the verdict.

mod preview;

use figure::{Figure, Slider};
use serde::{Deserialize, Serialize};

pub use preview::{number, number_unlike, shape};

/// The environment variable that names the step to run. Several, with spaces between them, are
/// each run as a trial.
pub const STEP_VARIABLE: &str = "POLYLINGS_STEP";
/// The environment variable that says, for each step, which of a program's answers it is from.
pub const ANSWER_VARIABLE: &str = "POLYLINGS_ANSWER";
/// The environment variable that holds the seed of each step's inputs.
pub const SEED_VARIABLE: &str = "POLYLINGS_SEED";
/// The environment variable that lists trials, with spaces between them. A trial runs the probe
/// once, with the edits switched on whose numbers it gives: `7`, or `7+12`. `0` is no edit.
pub const TRIALS_VARIABLE: &str = "POLYLINGS_TRIALS";
/// The environment variable that ends a probe after so many calls. Only the last one is traced.
pub const CALLS_VARIABLE: &str = "POLYLINGS_CALLS";
/// Where the events go, one JSON line each, in the process's working folder.
pub const EVENTS_FILE: &str = "polylings-events.jsonl";
/// The name under which an answer's own `main` is run for its plots.
pub const MAIN: &str = "main";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// `None`, or `()`.
    Nothing,
    /// Compared exactly: a count, an index, a flag or a variant's name.
    Exact(String),
    /// A tensor, or with no `dtype` a plain `f64` or a list of them.
    Numbers {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        dtype: Option<String>,
        shape: Vec<usize>,
        #[serde(with = "figure::numbers")]
        values: Vec<f64>,
    },
    /// Counts or indices, compared exactly.
    Indices(Vec<usize>),
    List(Vec<Value>),
    Fields(Vec<(String, Value)>),
    Figure(Box<Figure>),
    /// A random generator, by its next standard normal draws.
    Generator(#[serde(with = "figure::numbers")] Vec<f64>),
}

/// One call of a step: what its input is called, and each argument by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Call {
    pub label: String,
    pub inputs: Vec<(String, Value)>,
}

/// A call and its result. A step's record is a list of these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub call: Call,
    pub value: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// Written before the call, so that a crash can be put down to its input.
    Calling(Call),
    Returned {
        value: Value,
        /// The `polyreg` functions that ran during the call.
        core_calls: Vec<String>,
    },
    /// `main` asked for a slider's value.
    Slider(Slider),
    /// The next trial begins.
    Trial,
    Noted(Note),
    /// The step panicked or returned an error, which ends the run.
    Stopped(Stop),
    /// The probe failed outside any call of the step.
    ProbeFailed(String),
    Finished,
}

/// A value that a traced step had on its way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    /// Which of the traced places it is from.
    pub watch: usize,
    /// How often the step had been there before.
    pub turn: usize,
    /// The counters of the loops around that place.
    pub counters: Vec<String>,
    pub value: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub panicked: bool,
    pub message: String,
    /// The innermost line of the answer's file that was running.
    pub line: Option<usize>,
}

impl Value {
    /// All its floating-point numbers, in order.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Numbers { values, .. } => values.clone(),
            Self::List(items) => items.iter().flat_map(Self::numbers).collect(),
            Self::Fields(fields) => fields.iter().flat_map(|(_, it)| it.numbers()).collect(),
            Self::Figure(figure) => figure
                .series
                .iter()
                .flat_map(|it| [&it.x, &it.y])
                .flatten()
                .copied()
                .collect(),
            _ => Vec::new(),
        }
    }
}

// These are not generic, so that JSON code is compiled once, here, and not with every answer.

impl Event {
    pub fn to_line(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string(self)? + "\n")
    }

    pub fn from_line(line: &str) -> serde_json::Result<Self> {
        serde_json::from_str(line)
    }
}

pub fn cases_from_json(text: &str) -> serde_json::Result<Vec<Case>> {
    serde_json::from_str(text)
}
