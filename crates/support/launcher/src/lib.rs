//! Starts the course's programs, each of which is built on first use.

mod freshness;
mod sources;

use std::{
    env,
    ffi::OsString,
    io::{self, IsTerminal, stderr},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub use freshness::update_dates;
pub use sources::{is_lesson_data, is_source, sources_below};

/// Where cargo puts the program of this name: beside the one that is running.
pub fn program(name: &str) -> io::Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX)))
}

/// Builds these `packages` of the course at `root`, unless `program` is up to date.
pub fn ensure_built(root: &Path, program: &Path, packages: &[&str]) -> io::Result<()> {
    freshness::unless_built(root, program, || build(packages))
}

fn build(packages: &[&str]) -> io::Result<()> {
    let status = with_only_progress(Command::new(cargo()).arg("build"))
        .args(packages.iter().map(|name| format!("--package={name}")))
        .stdin(Stdio::null())
        .status()
        .map_err(|error| io::Error::other(format!("could not run `cargo`: {error}")))?;
    match status.success() {
        true => Ok(()),
        false => Err(io::Error::other(
            "the course did not build: see cargo's message",
        )),
    }
}

/// The cargo that started us, or else the one on the path.
pub fn cargo() -> OsString {
    env::var_os("CARGO").unwrap_or("cargo".into())
}

/// Replaces this process by `command`, so that a signal meant for us reaches it. It returns only
/// if the command cannot start.
pub fn hand_over(command: &mut Command) -> io::Error {
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(2)),
        Err(error) => error,
    };
    io::Error::other(format!(
        "could not start {}: {error}",
        command.get_program().display()
    ))
}

/// Makes `cargo` print errors and, on a terminal, a progress bar, but no line for each crate.
pub fn with_only_progress(cargo: &mut Command) -> &mut Command {
    if stderr().is_terminal() && env::var_os("TERM").is_none_or(|kind| kind != "dumb") {
        // `--quiet` also hides the bar, unless it is set to `always`. That setting needs a width.
        cargo.args([
            "--config=term.progress.when='always'",
            "--config=term.progress.width=72",
        ]);
    }
    cargo.arg("--quiet")
}
