//! What a check found.

use std::path::PathBuf;

use course::{Lesson, Step};
use serde::{Deserialize, Serialize};

use crate::{
    build::{CompileError, as_text},
    diagnosis::{Cause, Diagnosis},
};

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
    /// `None` if it passed.
    pub diagnosis: Option<Diagnosis>,
    /// What the step printed, if it did not pass.
    pub output: String,
    /// How good its result is, if the step has a pass mark. It is shown before all else.
    pub score: Option<String>,
}

impl StepVerdict {
    pub(crate) fn new(name: &str, status: Status, diagnosis: Option<Diagnosis>) -> Self {
        Self {
            name: name.into(),
            status,
            diagnosis,
            output: String::new(),
            score: None,
        }
    }

    pub fn cause(&self) -> Option<&Cause> {
        self.diagnosis.as_ref().map(|diagnosis| &diagnosis.cause)
    }

    /// Whether it is right on the public inputs, and not on the grader's hidden ones.
    pub fn is_only_public(&self) -> bool {
        matches!(self.cause(), Some(Cause::OnlyPublic))
    }

    /// The id of the known mistake that it matches.
    pub fn mistake(&self) -> Option<&str> {
        self.diagnosis.as_ref()?.mistake()
    }

    /// The score and the diagnosis as plain text: sentences, then indented lines of evidence.
    pub fn message(&self) -> String {
        let lines = |it: &Diagnosis| {
            [
                it.explanations(),
                it.observations(&self.name),
                it.evidence(),
            ]
        };
        let mut all = Vec::from_iter(self.score.clone());
        all.extend(self.diagnosis.iter().flat_map(lines).flatten());
        all.join("\n")
    }

    /// The index of the first input on which it fails, or 0 if there is none.
    pub fn failing_case(&self) -> usize {
        let input = self.diagnosis.as_ref().and_then(|it| it.input.as_ref());
        input.map_or(0, |input| input.case)
    }

    /// Whether the fault is in its own code, which compiles.
    pub fn is_wrong(&self) -> bool {
        matches!(
            self.cause(),
            Some(Cause::Differs(_) | Cause::Stopped(_) | Cause::NoResult(_) | Cause::Unmended)
        )
    }

    /// Lower numbers are more urgent: compile errors, then wrong steps, then unwritten ones.
    pub fn priority(&self) -> u8 {
        match self.status {
            Status::CompileError => 0,
            Status::Failed | Status::Crashed | Status::TimedOut => 1,
            Status::Todo => 2,
            Status::Blocked => 3,
            Status::Passed => 4,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub id: String,
    pub status: Status,
    /// Why the file does not compile.
    pub errors: Vec<CompileError>,
    /// rustc's warnings, with its colour codes, once no step is left to write.
    pub warnings: String,
    pub steps: Vec<StepVerdict>,
    /// What the answer's `main` printed.
    pub output: String,
    /// The answer's plots, once they are drawn to files.
    pub figures: Vec<PathBuf>,
    /// If the answer has errors: its source, with stubs for the functions that do not compile.
    pub(crate) stubbed_source: Option<String>,
}

impl Verdict {
    /// With `errors` its status is `compile_error`, whatever the steps' are.
    pub(crate) fn new(lesson: &Lesson, steps: Vec<StepVerdict>, errors: Vec<CompileError>) -> Self {
        let mut verdict = Self {
            id: lesson.id.clone(),
            status: Status::CompileError,
            errors,
            warnings: String::new(),
            steps,
            output: String::new(),
            figures: Vec::new(),
            stubbed_source: None,
        };
        if verdict.errors.is_empty() {
            verdict.status = verdict
                .current_step()
                .map_or(Status::Passed, |step| step.status);
        }
        verdict
    }

    /// For a file of which nothing has been run.
    pub(crate) fn unbuilt(lesson: &Lesson, errors: Vec<CompileError>) -> Self {
        let cause = || Some(Cause::CompileError(None).into());
        let step = |step: &Step| StepVerdict::new(&step.name, Status::CompileError, cause());
        Self::new(lesson, lesson.steps.iter().map(step).collect(), errors)
    }

    /// Returns `source` with stubs for its broken functions. `self` must be the verdict on `source`.
    pub fn compiling_source(&self, source: &[u8]) -> String {
        self.stubbed_source
            .clone()
            .unwrap_or_else(|| as_text(source))
    }

    /// The compile errors as rustc prints them, with its colour codes.
    pub fn message(&self) -> String {
        CompileError::full_text(&self.errors)
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Passed
    }

    /// Whether `verdicts` has one for this lesson, and that one passes.
    pub fn passed_among(verdicts: &[Self], lesson: &Lesson) -> bool {
        verdicts.iter().any(|it| it.id == lesson.id && it.passed())
    }

    /// False if a compile error outside the functions kept every step from being judged.
    pub fn has_steps_to_show(&self) -> bool {
        let is_unbuilt =
            |step: &StepVerdict| matches!(step.cause(), Some(Cause::CompileError(None)));
        !self.steps.iter().all(is_unbuilt)
    }

    /// The step to work on.
    pub fn current_step(&self) -> Option<&StepVerdict> {
        let first = self.steps.iter().min_by_key(|step| step.priority());
        first.filter(|step| step.status != Status::Passed)
    }
}
