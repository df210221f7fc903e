//! Drives the real `xtask` on temporary copies of the course.

mod advice;
mod commands;
mod right_answers;
mod runaways;
mod sliders;
mod slips;
#[cfg(unix)]
mod terminal;
mod tutor;
mod typos;
#[cfg(unix)]
mod updating;
mod warm_up;
mod watch;
mod wrong_answers;

use std::process::{Command, Output, Stdio};

use fixture::TestCourse;
use serde_json::Value;

const FIRST: &str = "01_generate_data";
const CUBIC: &str = "02_fit_cubic";
/// The body of `mse` in the solution of lesson 02.
const MSE: &str = "Ok((prediction - y)?.sqr()?.mean_all()?)";

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

fn command(course: &TestCourse, arguments: &str) -> Command {
    let mut command = course.command(env!("CARGO_BIN_EXE_xtask"));
    command.args(arguments.split(' ')).stdin(Stdio::null());
    command
}

fn xtask(course: &TestCourse, arguments: &str) -> Outcome {
    command(course, arguments).output().unwrap().into()
}

fn answer(course: &TestCourse, id: &str, source: impl AsRef<[u8]>) {
    course.write(&format!("exercises/{id}.rs"), source);
}

/// The lesson's verdict, as `--json` gives it. The exit status has to agree with it.
fn verdict(course: &TestCourse, id: &str) -> Value {
    let outcome = xtask(course, &format!("check {id} --json"));
    let json: Value = serde_json::from_str(&outcome.out).expect(&outcome.err);
    let lesson = json["lessons"][0].clone();
    assert_eq!(outcome.code, i32::from(lesson["status"] != "passed"));
    lesson
}

/// The verdict on the solution with these edits.
fn edited(course: &TestCourse, id: &str, edits: &[(&str, &str)]) -> Value {
    answer(course, id, course.solution_with(id, edits));
    verdict(course, id)
}

fn statuses(verdict: &Value) -> Vec<&str> {
    let steps = verdict["steps"].as_array().unwrap().iter();
    steps.map(|step| step["status"].as_str().unwrap()).collect()
}

fn message(verdict: &Value, step: usize) -> &str {
    verdict["steps"][step]["message"].as_str().unwrap()
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
