//! What an answer's process reports.

use std::time::Duration;

use figure::Slider;
use serde::{Deserialize, Serialize};

use crate::value::{Call, Value};

/// Where the events go, one JSON line each, in the process's working folder.
pub const EVENTS_FILE: &str = "polylings-events.jsonl";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The next run of a probe begins. The events that follow belong to it.
    Began,
    /// Written before the call, so that the input of a crash is known.
    Calling(Call),
    Returned {
        value: Value,
        /// The `polyreg` functions that ran during the call.
        core_calls: Vec<String>,
    },
    /// The CPU time of a call. It is left out when a process makes many runs.
    Took(Duration),
    /// How good the result is, for a step that has a pass mark and no single right answer.
    Scored(String),
    /// `main` asked for a slider's value.
    Slider(Slider),
    Noted(Note),
    /// This ends a run of a step's laws.
    Broke(BrokenLaw),
    /// The step panicked or returned an error, which ends the run.
    Stopped(Stop),
    /// A call took longer than the request allows, which ends the process.
    OutOfTime,
    /// This function was called, but it does not compile. That ends the process.
    NotCompiled(String),
    /// The probe failed outside any call of the step.
    ProbeFailed(String),
    Finished,
}

/// A property that a right step has, and that this one lacks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BrokenLaw {
    /// What was observed.
    pub seen: String,
    /// The idea from the lesson's page that the law follows from.
    pub idea: String,
}

/// A value that a traced step computed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    /// The number of the trace point that it is from.
    pub point: usize,
    /// How often the step had reached that point before.
    pub turn: usize,
    /// The counters of the loops around that point.
    pub counters: Vec<String>,
    pub value: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub panicked: bool,
    /// Whether the step returned `Ok`. If it did, the error is from the probe, which refused the result.
    #[serde(default)]
    pub returned_ok: bool,
    pub message: String,
    /// The innermost line of the answer's file that was running.
    pub line: Option<usize>,
}

impl Stop {
    /// The words that follow the step's name in a sentence.
    pub fn what_happened(&self) -> &'static str {
        match (self.panicked, self.returned_ok) {
            (true, _) => "panicked",
            (_, true) => "returned a result of the wrong form",
            _ => "returned an error",
        }
    }
}

impl Event {
    pub fn to_line(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string(self)? + "\n")
    }

    pub fn from_line(line: &str) -> serde_json::Result<Self> {
        serde_json::from_str(line)
    }
}
