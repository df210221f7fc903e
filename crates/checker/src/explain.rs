//! Puts what went wrong in a step into words.

use course::Step;
use plumbing::text::{abridged, printable};
use record::{Call, Case, Value};

use crate::{
    Ending, Program, Run, Status,
    compare::{Mismatch, across_cases},
};

pub(crate) const VARIES: &str = "Its results differ between runs on the same input. Look for \
    randomness that does not come from the arguments, such as `Tensor::randn` or `rand::rng()`.";

/// Sentences, and then evidence under short headings.
pub(crate) struct Finding {
    sentences: Vec<String>,
    evidence: Vec<(&'static str, String)>,
}

impl Finding {
    /// Puts the likely cause on a line of its own, before what was seen.
    pub fn lead_with(&mut self, cause: &str) {
        self.sentences.insert(0, cause.into());
    }

    pub fn into_message(mut self, run: &Run) -> String {
        if run.read_stdin {
            let remark = "It read from standard input (stdin), where nobody types during a check.";
            self.sentences.push(remark.into());
        }
        let evidence = self
            .evidence
            .iter()
            .map(|(heading, text)| format!("  {heading:<9}{text}"));
        let lines: Vec<String> = self.sentences.into_iter().chain(evidence).collect();
        printable(&lines.join("\n"))
    }
}

fn inputs(call: &Call) -> Vec<(&'static str, String)> {
    let argument = |(name, value): &(String, Value)| format!("{name} = {}", value.preview());
    let arguments = call
        .inputs
        .iter()
        .take(12)
        .map(|input| ("", abridged(&argument(input), 2)));
    [("input", abridged(&call.label, 2))]
        .into_iter()
        .chain(arguments)
        .collect()
}

pub(crate) fn handed_over(step: &str, function: &str) -> String {
    let owner = if function.starts_with("Tensor::") {
        "candle_core"
    } else {
        "polyreg"
    };
    format!(
        "`{step}` hands its job to `{owner}::{function}`, directly or through another function. \
         That is the very thing that this step asks you to write yourself, so take the call out. \
         You may still use it from `main`, to compare."
    )
}

pub(crate) fn mismatch(step: &Step, expected: &[Case], run: &Run, found: &Mismatch) -> Finding {
    let difference = &found.difference;
    let mut sentence = format!("`{}`: {}", step.name, difference.summary);
    let pattern = across_cases(expected, &run.cases, step.tolerance);
    for remark in difference.pattern.iter().chain(&pattern).take(1) {
        sentence = format!("{sentence} {remark}");
    }
    let mut evidence = inputs(&expected[found.case].call);
    evidence.push(("expected", abridged(&difference.expected, 2)));
    evidence.push(("actual", abridged(&difference.actual, 2)));
    Finding {
        sentences: vec![abridged_sentence(&sentence)],
        evidence,
    }
}

/// For a run that went wrong by ending early.
pub(crate) fn ending(step: &str, status: Status, program: &Program, run: &Run) -> Finding {
    let mut evidence = Vec::new();
    let sentence = match &run.ending {
        Ending::Stopped(stop) => {
            let line = stop.line.and_then(|line| {
                Some((
                    line,
                    program.source.lines().nth(line.checked_sub(1)?)?.trim(),
                ))
            });
            let place = match line {
                Some((line, _)) => format!("{}:{line}", program.file),
                None => program.file.clone(),
            };
            if status == Status::Todo {
                return Finding {
                    sentences: vec![todo(step, &place)],
                    evidence,
                };
            }
            evidence.extend(line.map(|(_, code)| ("line", abridged(code, 2))));
            let verb = if stop.panicked {
                "panicked"
            } else {
                "returned an error"
            };
            format!(
                "`{step}` {verb} at {place}: {}",
                abridged(&stop.message, 10)
            )
        }
        Ending::TimedOut(how) | Ending::Crashed(how) => format!("`{step}` did not return. {how}"),
        Ending::Finished => format!("`{step}` did not answer every call."),
    };
    evidence.extend(run.unfinished.iter().flat_map(inputs));
    Finding {
        sentences: vec![abridged_sentence(&sentence)],
        evidence,
    }
}

/// What `main` printed, and why it ended early if it did.
pub(crate) fn output_of_main(run: &Run) -> String {
    let ending = match &run.ending {
        Ending::Finished => String::new(),
        Ending::Stopped(stop) => format!("`main` panicked: {}", abridged(&stop.message, 4)),
        Ending::TimedOut(how) | Ending::Crashed(how) => format!("`main` did not return. {how}"),
    };
    printable(format!("{}\n{ending}", run.output).trim_matches('\n'))
}

pub(crate) fn todo(step: &str, place: &str) -> String {
    format!("`{step}` is still to write: replace the `todo!()` at {place}.")
}

/// Parts of a sentence come from the answer, and can be of any length.
fn abridged_sentence(sentence: &str) -> String {
    sentence.chars().take(1500).collect()
}
