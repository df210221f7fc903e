//! What is wrong with a step, and how that is put into words.

use plumbing::text::{abridged, printable};
use record::{Call, Stop, Value};
use serde::{Deserialize, Serialize};

use crate::compare::Difference;

const MOST_ARGUMENTS: usize = 12;
/// Parts of a sentence come from the answer, and can be of any length.
const LONGEST_SENTENCE: usize = 1500;
const VARIES: &str = "Its results differ between runs on the same input. Look for randomness that \
    does not come from the arguments, such as `Tensor::randn` or `rand::rng()`.";
const READ_STDIN: &str = "It read from standard input (stdin), where nobody types during a check.";
/// The words of an error that comes from the sandbox.
const REFUSALS: [&str; 2] = ["Permission denied", "Function not implemented"];
const SANDBOXED: &str = "\nA step may use files only in its own folder, `std::env::temp_dir()`, and \
    may start no program and open no connection. `main` may.";
const ONLY_PUBLIC: &str = "It is right on the inputs that `cargo xtask check` uses, but not on the \
    grader's hidden data. Look for numbers or sizes that are written into the code, in place of the arguments.";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    Todo,
    /// The starter's own code is at fault, and is still there.
    Unmended,
    /// In this function, or with `None` outside every function.
    CompileError(Option<String>),
    Blocked {
        /// The failing steps that it calls. There is at least one.
        callees: Vec<String>,
        /// Whether it was seen to fail with the solution's versions of them too.
        wrong_anyway: bool,
    },
    /// The step called this library function, which does its job for it.
    Delegated(String),
    /// One for each wrong part of the result.
    Differs(Vec<Difference>),
    Stopped(Stop),
    /// With a sentence that says why.
    NoResult(String),
    OnlyPublic,
}

/// A line of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub code: String,
}

impl Place {
    pub fn new(file: &str, source: &str, line: usize) -> Option<Self> {
        let code = source.lines().nth(line.checked_sub(1)?)?;
        Some(Self {
            file: file.into(),
            line,
            code: printable(&abridged(code, 2)),
        })
    }
}

/// What a step was called with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    /// Which of the probe's calls it is.
    pub case: usize,
    pub label: String,
    /// Each as `name = value`.
    pub arguments: Vec<String>,
}

impl Input {
    pub fn new(case: usize, call: &Call) -> Self {
        let argument = |(name, value): &(String, Value)| format!("{name} = {}", value.preview());
        Self {
            case,
            label: call.label.clone(),
            arguments: call
                .inputs
                .iter()
                .take(MOST_ARGUMENTS)
                .map(argument)
                .collect(),
        }
    }
}

/// A mistake that the course knows by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Known {
    pub id: String,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagnosis {
    pub cause: Cause,
    /// The mistake that gives the same results as the step does.
    pub known: Option<Known>,
    pub place: Option<Place>,
    pub input: Option<Input>,
    pub varies: bool,
    pub read_stdin: bool,
}

impl From<Cause> for Diagnosis {
    fn from(cause: Cause) -> Self {
        Self {
            cause,
            known: None,
            place: None,
            input: None,
            varies: false,
            read_stdin: false,
        }
    }
}

impl Diagnosis {
    /// The id of the known mistake: one of the lesson's, or one that any plot can have.
    pub fn mistake(&self) -> Option<&str> {
        let known = self.known.as_ref().map(|known| known.id.as_str());
        known.or_else(|| {
            self.differences()
                .iter()
                .find_map(|one| one.mistake.as_deref())
        })
    }

    /// Why it probably went wrong, in sentences that are shown prominently.
    pub fn explanations(&self) -> Vec<String> {
        let known = self.known.iter().map(|known| known.message.clone());
        let known = known.filter(|message| !message.is_empty());
        known.chain(self.varies.then(|| VARIES.into())).collect()
    }

    /// What was seen of `step`, in sentences in which backticks mark code.
    pub fn observations(&self, step: &str) -> Vec<String> {
        let at = self
            .place
            .as_ref()
            .map(|at| format!(" at {}:{}", at.file, at.line));
        let at = at.unwrap_or_default();
        let first = match &self.cause {
            Cause::Todo => format!("`{step}` is still to write: replace the `todo!()`{at}."),
            Cause::Unmended => format!("`{step}`{at} still has its fault."),
            Cause::CompileError(None) => "The lesson did not build.".into(),
            Cause::CompileError(Some(function)) if function == step => {
                format!("`{step}` does not compile.")
            }
            Cause::CompileError(Some(helper)) => {
                let helper = helper.trim_start_matches('.');
                format!("`{step}` calls `{helper}`, which does not compile.")
            }
            Cause::Blocked {
                callees,
                wrong_anyway,
            } => {
                let callee = callees.first().map_or("", String::as_str);
                let anyway = format!(" It also fails with a correct `{callee}`.");
                let anyway = if *wrong_anyway { &anyway } else { "" };
                format!("It calls `{callee}`, which has to pass first.{anyway}")
            }
            Cause::Delegated(function) => delegated(step, function),
            Cause::Differs(differences) => {
                let sentences: Vec<_> = differences.iter().map(Difference::sentence).collect();
                format!("`{step}`: {}", sentences.join("\nAlso, "))
            }
            Cause::Stopped(stop) => {
                let verb = stop.what_happened();
                let is_refusal = REFUSALS.iter().any(|words| stop.message.contains(words));
                let rule = if is_refusal { SANDBOXED } else { "" };
                format!("`{step}` {verb}{at}: {}{rule}", abridged(&stop.message, 10))
            }
            Cause::NoResult(why) => format!("`{step}` did not return. {why}"),
            Cause::OnlyPublic => ONLY_PUBLIC.into(),
        };
        let first = printable(&first.chars().take(LONGEST_SENTENCE).collect::<String>());
        let stdin = self.read_stdin.then_some(READ_STDIN);
        first.lines().chain(stdin).map(String::from).collect()
    }

    /// Indented lines under short headings, for a fixed-width font.
    pub fn evidence(&self) -> Vec<String> {
        let mut rows: Vec<(&str, &str)> = Vec::new();
        if let (Cause::Stopped(_), Some(place)) = (&self.cause, &self.place) {
            rows.push(("line", place.code.trim()));
        }
        if let Some(input) = &self.input {
            rows.push(("input", &input.label));
            rows.extend(input.arguments.iter().map(|text| ("", text.as_str())));
        }
        for difference in self.differences() {
            rows.extend([
                ("expected", &*difference.expected),
                ("actual", &difference.actual),
            ]);
        }
        let line = |(heading, text): (&str, &str)| {
            let text = printable(&text.replace('\n', " "));
            format!("  {heading:<9}{text:.LONGEST_SENTENCE$}")
        };
        rows.into_iter().map(line).collect()
    }

    fn differences(&self) -> &[Difference] {
        match &self.cause {
            Cause::Differs(differences) => differences,
            _ => &[],
        }
    }
}

fn delegated(step: &str, function: &str) -> String {
    let owner = match function.starts_with("Tensor::") {
        true => "candle_core",
        false => "polyreg",
    };
    format!(
        "`{step}` hands its job to `{owner}::{function}`, directly or through another function. \
         This step asks you to write that function yourself, so remove the call. \
         You may still use it from `main`, to compare."
    )
}
