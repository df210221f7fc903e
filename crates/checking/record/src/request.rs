//! What an answer's process is asked to do.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The environment variable that holds the [`Request`], as JSON.
pub const REQUEST_VARIABLE: &str = "POLYLINGS_REQUEST";
/// The name under which an answer's own `main` is run for its plots.
pub const MAIN: &str = "main";
/// With this in front, a step's name stands for its laws, and not for its probe.
pub const LAWS: &str = "laws::";

/// The numbers of the one or two edits that are switched on. 0 means no edit.
pub type Trial = [usize; 2];

/// The process runs each task once in each trial, in order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub tasks: Vec<Task>,
    pub trials: Vec<Trial>,
    /// Ends each probe after this many calls. In a traced program, the last call is traced.
    pub calls: Option<usize>,
    /// Ends the process when one call takes longer than this.
    pub time_limits: Option<CallTimes>,
    /// The name and the value of the variable that sets the sliders of `main`.
    #[serde(skip)]
    pub sliders: Option<(String, String)>,
}

/// One step on one set of inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    /// Which of the program's answers has the step. Only the grader builds several into one.
    pub answer: usize,
    pub step: String,
    /// `None` for the public inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

/// CPU times. A probe's first input is small, and its later ones may be large.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CallTimes {
    pub first: Duration,
    pub later: Duration,
}

impl Request {
    /// One run of a step or of [`MAIN`], without edits.
    pub fn new(step: &str, seed: Option<u64>) -> Self {
        Self::of(vec![Task {
            answer: 0,
            step: step.into(),
            seed,
        }])
    }

    pub fn of(tasks: Vec<Task>) -> Self {
        Self {
            tasks,
            trials: vec![[0, 0]],
            calls: None,
            time_limits: None,
            sliders: None,
        }
    }

    pub fn is_for_main(&self) -> bool {
        self.tasks.iter().all(|task| task.step == MAIN)
    }

    /// How many runs it asks for.
    pub fn runs(&self) -> usize {
        self.tasks.len() * self.trials.len()
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }

    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }
}
