//! What a check found.

use std::path::PathBuf;

use course::Lesson;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Todo,
    Failed,
    CompileError,
    Crashed,
    TimedOut,
    /// Only of a step: it does not pass, and neither does a step that it calls.
    Blocked,
}

impl Status {
    /// As `--json` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Todo => "todo",
            Self::Failed => "failed",
            Self::CompileError => "compile_error",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed_out",
            Self::Blocked => "blocked",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepVerdict {
    pub name: String,
    pub status: Status,
    /// A paragraph that says what is wrong, then indented lines of evidence. Empty if it passed.
    pub message: String,
    /// The id of the known mistake that it matches.
    pub mistake: Option<String>,
    /// What the step printed, if it did not pass.
    pub output: String,
}

impl StepVerdict {
    pub(crate) fn new(name: &str, status: Status, message: String) -> Self {
        Self {
            name: name.into(),
            status,
            message,
            mistake: None,
            output: String::new(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub id: String,
    pub status: Status,
    /// Why the file does not compile, with rustc's colour codes.
    pub message: String,
    /// rustc's warnings, with its colour codes, once no step is left to write.
    pub warnings: String,
    pub steps: Vec<StepVerdict>,
    /// What the answer's `main` printed.
    pub output: String,
    /// The answer's plots, once they are drawn to files.
    pub figures: Vec<PathBuf>,
}

impl Verdict {
    pub(crate) fn of_steps(lesson: &Lesson, steps: Vec<StepVerdict>) -> Self {
        let mut verdict = Self {
            id: lesson.id.clone(),
            status: Status::Passed,
            message: String::new(),
            warnings: String::new(),
            steps,
            output: String::new(),
            figures: Vec::new(),
        };
        verdict.status = verdict
            .current_step()
            .map_or(Status::Passed, |step| step.status);
        verdict
    }

    /// For a file that does not compile, or is not there.
    pub fn unbuilt(lesson: &Lesson, message: String) -> Self {
        let step = |step: &course::Step| {
            StepVerdict::new(
                &step.name,
                Status::CompileError,
                "The lesson did not build.".into(),
            )
        };
        Self {
            message,
            ..Self::of_steps(lesson, lesson.steps.iter().map(step).collect())
        }
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Passed
    }

    /// The step to work on: the first that is wrong, or else the first that is not written.
    pub fn current_step(&self) -> Option<&StepVerdict> {
        let open = self
            .steps
            .iter()
            .filter(|step| step.status != Status::Passed);
        open.min_by_key(|step| (step.status == Status::Blocked, step.status == Status::Todo))
    }
}
