//! Chooses the sandbox for students' code.

use std::path::Path;

use anyhow::{Context, Result};
use checker::{Harness, Kit};
use course::Course;
use sandbox::Isolation;

fn landlock() -> Result<Isolation> {
    sandbox::landlock().context(
        "there is no sandbox here for students' code: it needs Linux 5.13 or later, with Landlock. \
         \"Windows and macOS\" in docs/instructors.md shows how to grade in WSL or a container. \
         `--no-sandbox` goes on without one, and lets their code do all that you can do",
    )
}

/// Fails unless the sandbox hides the course and the `private` paths. It writes nothing.
pub fn confined(course: &Course, kit: &Kit, private: &[&Path]) -> Result<Isolation> {
    let isolation = landlock()?;
    let harness =
        Harness::for_grading(course, kit.clone(), &course.state_folder(), Some(isolation))?;
    for path in private.iter().chain([&course.root.as_path()]) {
        harness.ensure_hidden(path)?;
    }
    Ok(isolation)
}

/// For a hosted container, which may lack Landlock but runs us as root. There, students' code runs
/// as a user who cannot enter the `private` folders.
pub fn hosted(course: &Course, kit: &Kit, private: &[&Path]) -> Result<Isolation> {
    match sandbox::landlock() {
        Some(_) => confined(course, kit, private),
        None => sandbox::as_another_user(private),
    }
}
