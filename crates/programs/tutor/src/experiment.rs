//! `cargo xtask run`: a lesson's `main` in the terminal, with its sliders set.

use std::process::ExitCode;

use anyhow::{Context, Result};
use checker::Checker;
use course::{Lesson, layout};
use figure::Slider;

pub fn run(checker: &Checker, lesson: &Lesson, settings: &[(String, f64)]) -> Result<ExitCode> {
    let mut cargo = checker::cargo(checker.course);
    launcher::with_only_progress(cargo.args(["run", "--bin", &lesson.id]));
    if lesson.is_warm_up() {
        cargo.args(["--features", layout::WARM_UP_FEATURE]);
    }
    if !settings.is_empty() {
        cargo.envs([environment(checker, lesson, settings)?]);
    }
    Err(launcher::hand_over(&mut cargo).into())
}

/// Only a run shows which sliders there are.
fn environment(
    checker: &Checker,
    lesson: &Lesson,
    settings: &[(String, f64)],
) -> Result<(String, String)> {
    let id = &lesson.id;
    let program = checker.experiment(lesson)?;
    let program = program
        .with_context(|| format!("{id} does not compile: `cargo xtask check {id}` says why"))?;
    let trial = checker.run_main(&program, None)?;
    let environment = Slider::environment(&trial.sliders, settings);
    match trial.finished() {
        true => environment,
        false => environment
            .context("`main` stops before its end, and perhaps before some of its sliders"),
    }
}
