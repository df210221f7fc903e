//! The learner's commands: check, watch, run and hints.

mod check;
mod experiment;
mod hint;
mod reset;
mod show;
mod trace;
mod watch;

use std::process::ExitCode;

use anstream::{eprintln, println};
use anyhow::{Context, Result};
use checker::Checker;
use cli::learner::Command;
use course::{Course, Lesson, Side};

pub fn run(course: &Course, command: Command) -> Result<ExitCode> {
    let checker = |solutions| Checker::new(course, Side::of(solutions));
    match command {
        Command::Check {
            lessons,
            solutions,
            json,
            rustc,
        } => {
            return check::run(&checker(solutions)?, &lessons, json, rustc).map(cli::exit_code);
        }
        Command::Watch { lesson, poll } => {
            let lesson = lesson.map(|word| course.lesson(&word)).transpose()?;
            watch::run(course, lesson, poll)?;
        }
        Command::Run { lesson, set } => {
            let checker = checker(false)?;
            return experiment::run(&checker, named_or_current(&checker, lesson)?, &set);
        }
        Command::List => {
            let verdicts = checker(false)?.all_verdicts()?;
            let rows: Vec<_> = course.lessons.iter().zip(&verdicts).collect();
            println!(
                "{}\n\n{}",
                show::by_part(&rows, None),
                show::progress(&verdicts)
            );
        }
        Command::Hint { lesson } => {
            let checker = checker(false)?;
            let lesson = named_or_current(&checker, lesson)?;
            println!("{}", show::fitted(&hint::next(&checker, lesson)?));
        }
        Command::Trace { lesson, step } => {
            let checker = checker(false)?;
            let lesson = named_or_current(&checker, lesson)?;
            println!(
                "{}",
                show::fitted(&trace::of(&checker, lesson, step.as_deref())?)
            );
        }
        Command::Solution { lesson, force } => {
            let lesson = course.lesson(&lesson)?;
            let reference = course.solution(lesson)?;
            if !force && !checker(false)?.listed_verdict(lesson)?.passed() {
                let id = &lesson.id;
                eprintln!(
                    "Your answer to {id} does not pass yet. Try `cargo xtask hint {id}` first, or \
                     add `--force` to see the solution now."
                );
                return Ok(cli::exit_code(false));
            }
            println!("{}", reference.trim_end());
        }
        Command::Reset { lesson } => println!("{}", reset::run(course, course.lesson(&lesson)?)?),
    }
    Ok(ExitCode::SUCCESS)
}

/// The lesson named, or the first that is still to do, or the last.
fn named_or_current<'a>(checker: &Checker<'a>, word: Option<String>) -> Result<&'a Lesson> {
    if let Some(word) = word {
        return checker.course.lesson(&word);
    }
    // If a lesson cannot be checked, it is chosen, and the command then reports why.
    let passes = |lesson: &Lesson| checker.listed_verdict(lesson).is_ok_and(|it| it.passed());
    let first = checker.course.to_do(passes).next();
    first
        .or(checker.course.lessons.last())
        .context("this course has no lessons")
}
