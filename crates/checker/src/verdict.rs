//! What a check found.

use std::path::PathBuf;

use course::{Lesson, Step, Suspects};
use plumbing::text::without_colour;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Cause, Diagnosis, Place, Trace, compile::as_text};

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

/// A line on which a small edit was seen to make a step pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suspect {
    pub place: Place,
    /// It tells the kind of the edit, and not the edit.
    pub question: String,
    /// Whether it takes the other suspect's edit too.
    pub is_one_of_two: bool,
    /// The code on that line which the edit changes.
    pub(crate) part: String,
    /// The lines before and after, as in a diff.
    pub(crate) edit: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepVerdict {
    pub name: String,
    pub status: Status,
    /// `None` if it passed.
    pub diagnosis: Option<Diagnosis>,
    /// What the step printed, if it did not pass.
    pub output: String,
    /// Best first. These, or failing them the trace, come of an investigation.
    pub suspects: Vec<Suspect>,
    pub trace: Option<Trace>,
}

impl StepVerdict {
    pub(crate) fn new(name: &str, status: Status) -> Self {
        Self {
            name: name.into(),
            status,
            diagnosis: None,
            output: String::new(),
            suspects: Vec::new(),
            trace: None,
        }
    }

    pub(crate) fn set(&mut self, status: Status, cause: Cause) {
        (self.status, self.diagnosis) = (status, Some(cause.into()));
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

    /// The diagnosis as plain text: sentences, then indented lines of evidence.
    pub fn message(&self) -> String {
        let lines = |it: &Diagnosis| {
            [
                it.explanations(),
                it.observations(&self.name),
                it.evidence(),
            ]
        };
        let lines: Vec<_> = self.diagnosis.iter().flat_map(lines).flatten().collect();
        lines.join("\n")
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

    /// Whether it ran, and went wrong by itself.
    pub(crate) fn has_a_slip(&self) -> bool {
        matches!(
            self.cause(),
            Some(Cause::Differs(_) | Cause::Stopped(_) | Cause::NoResult(_))
        )
    }

    /// The one or two suspects whose edits are the likeliest way to pass.
    pub(crate) fn best_repair(&self) -> &[Suspect] {
        match &self.suspects[..] {
            [first, ..] if !first.is_one_of_two => &self.suspects[..1],
            all => all,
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
    pub(crate) is_investigated: bool,
    /// An answer with errors, without the functions that do not compile.
    pub(crate) salvaged: Option<String>,
}

impl Verdict {
    /// With `errors` its status is `compile_error`, whatever the steps' are.
    pub(crate) fn new(lesson: &Lesson, steps: Vec<StepVerdict>, errors: String) -> Self {
        let mut verdict = Self {
            id: lesson.id.clone(),
            status: Status::CompileError,
            message: errors,
            warnings: String::new(),
            steps,
            output: String::new(),
            figures: Vec::new(),
            is_investigated: false,
            salvaged: None,
        };
        if verdict.message.is_empty() {
            verdict.status = verdict
                .current_step()
                .map_or(Status::Passed, |step| step.status);
        }
        verdict
    }

    /// For a file of which nothing has been run.
    pub(crate) fn unbuilt(lesson: &Lesson, message: String) -> Self {
        let step = |step: &Step| StepVerdict {
            diagnosis: Some(Cause::CompileError(None).into()),
            ..StepVerdict::new(&step.name, Status::CompileError)
        };
        Self::new(lesson, lesson.steps.iter().map(step).collect(), message)
    }

    /// As much of the answer's `source` as compiles.
    pub(crate) fn compiling_part(&self, source: &[u8]) -> String {
        self.salvaged.clone().unwrap_or_else(|| as_text(source))
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Passed
    }

    /// Whether any step could be run, or at least be told apart from the others.
    pub fn has_steps_to_show(&self) -> bool {
        let is_unbuilt =
            |step: &StepVerdict| matches!(step.cause(), Some(Cause::CompileError(None)));
        !self.steps.iter().all(is_unbuilt)
    }

    /// The step to work on: the first that does not compile, or else that is wrong, or else that is
    /// not written.
    pub fn current_step(&self) -> Option<&StepVerdict> {
        let urgency = |step: &&StepVerdict| match step.status {
            Status::CompileError => 0,
            Status::Todo => 2,
            Status::Blocked => 3,
            _ => 1,
        };
        let open = self
            .steps
            .iter()
            .filter(|step| step.status != Status::Passed);
        open.min_by_key(urgency)
    }

    /// Whether an investigation could add to it.
    pub fn awaits_investigation(&self) -> bool {
        !self.is_investigated && self.steps.iter().any(StepVerdict::has_a_slip)
    }

    /// Without what the lesson keeps for a hint.
    pub fn as_told(mut self, lesson: &Lesson) -> Self {
        for step in self
            .steps
            .iter_mut()
            .filter(|_| lesson.suspects != Suspects::Shown)
        {
            (step.suspects, step.trace) = (Vec::new(), None);
        }
        self
    }

    /// As `check --json` prints it.
    pub fn to_json(&self) -> Value {
        let suspect = |it: &Suspect| json!({"line": it.place.line, "question": it.question});
        let step = |step: &StepVerdict| {
            json!({
                "name": step.name,
                "status": step.status,
                "message": step.message(),
                "mistake": step.mistake(),
                "output": step.output,
                "suspects": step.suspects.iter().map(suspect).collect::<Value>(),
            })
        };
        json!({
            "id": self.id,
            "status": self.status,
            "message": without_colour(&self.message),
            "warnings": without_colour(&self.warnings),
            "steps": self.steps.iter().map(step).collect::<Value>(),
            "output": self.output,
            "figures": self.figures.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
        })
    }
}
