//! Sends each command to the crate that carries it out.

use std::{env, process::ExitCode};

use anyhow::{Context, Result, ensure};
use checker::platform;
use cli::{Command, lab};
use course::Course;

fn main() -> ExitCode {
    cli::main(|command| {
        let course = Course::find()?;
        let unchecked = course.finish_unpacking()?;
        if !unchecked.is_empty() {
            eprintln!(
                "These lessons came with an older version of the course: {}.\nYour answers are \
                 kept. To check them again, ask for a handout that includes those lessons.",
                unchecked.join(", ")
            );
        }
        match command {
            Command::Learner(command) => tutor::run(&course, command),
            Command::Instructor(_) => hand_over(&course, "grader"),
            Command::Lab(lab::Command::Fit(_)) => hand_over(&course, "fit"),
            Command::Lab(_) => hand_over(&course, "site"),
            Command::Author(_) => hand_over(&course, "author"),
        }
    })
}

/// Runs a tool that is built on first use, so that a learner's first check does not wait for it.
fn hand_over(course: &Course, package: &str) -> Result<ExitCode> {
    ensure!(
        course.root.join("crates").join(package).is_dir(),
        "this command is for instructors, and is not available in this copy of the course"
    );
    let program = format!("polylings-{package}{}", env::consts::EXE_SUFFIX);
    if !env::current_exe()?.with_file_name(program).exists() {
        eprintln!("Building this command. That is needed only once.");
    }
    let mut cargo = checker::cargo(course);
    checker::with_only_progress(cargo.args(["run", "--package", package]))
        // Paths among the arguments are relative to where the user is.
        .current_dir(env::current_dir()?)
        .arg("--")
        .args(env::args_os().skip(1));
    Err(platform::hand_over(&mut cargo)).context("could not run `cargo`: is Rust installed?")
}
