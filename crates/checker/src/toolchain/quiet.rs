//! The launcher, which can have no dependencies, includes this file too.

use std::{
    env,
    io::{IsTerminal, stderr},
    process::Command,
};

/// Has `cargo` print errors and, on a terminal, a progress bar, but no line for each crate.
pub fn with_only_progress(cargo: &mut Command) -> &mut Command {
    if stderr().is_terminal() && env::var_os("TERM").is_none_or(|kind| kind != "dumb") {
        // `--quiet` hides the bar too, unless it is asked for, and that takes a width.
        cargo.args([
            "--config=term.progress.when='always'",
            "--config=term.progress.width=72",
        ]);
    }
    cargo.arg("--quiet")
}
