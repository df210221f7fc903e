//! Sends each command to the crate that carries it out.

use std::{
    env,
    process::{self, ExitCode},
};

use anyhow::{Result, ensure};
use cli::{Command, lab};
use course::{Course, layout};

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
        course.root.join(layout::PROGRAMS).join(package).is_dir(),
        "this command is for instructors, and is not available in this copy of the course"
    );
    let program = launcher::program(&format!("polylings-{package}"))?;
    if !program.exists() {
        eprintln!("Building this command. That is needed only once.");
    }
    launcher::ensure_built(&course.root, &program, &[package])?;
    Err(launcher::hand_over(process::Command::new(program).args(env::args_os().skip(1))).into())
}
