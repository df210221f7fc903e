//! The command line of `cargo xtask`.
//!
//! The lab, the grader and the authors' tools are programs of their own, built on first use. Their
//! arguments are declared here, so that `--help` and usage errors need no build.

pub mod author;
pub mod instructor;
pub mod lab;
pub mod learner;

use std::{io, process::ExitCode};

use anstream::eprintln;
use anstyle::AnsiColor;
use clap::{Parser, Subcommand};

/// Polylings: learn polynomial regression in Rust. To begin, run `cargo xtask watch`.
#[derive(Parser)]
#[command(name = "xtask", bin_name = "cargo xtask", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
A lesson is named by its number (2 or 02), its name (fit_cubic) or its file. Where several are
allowed, so is a range: `cargo xtask check 1-4`. Each command has a --help of its own.

Exit status: 0 if all went well, 1 if a lesson does not pass, 2 for a usage or harness error.";

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Learner(learner::Command),
    #[command(flatten)]
    Lab(lab::Command),
    #[command(flatten)]
    Instructor(instructor::Command),
    #[command(flatten)]
    Author(author::Command),
}

/// Runs `work` on this process's arguments. An error is printed, and exits with status 2.
pub fn main(work: impl FnOnce(Command) -> anyhow::Result<ExitCode>) -> ExitCode {
    work(Arguments::parse().command).unwrap_or_else(|error| {
        let kind = error.downcast_ref().map(io::Error::kind);
        if kind != Some(io::ErrorKind::BrokenPipe) {
            let red = AnsiColor::Red.on_default().bold();
            eprintln!("{red}error:{red:#} {error:#}");
        }
        ExitCode::from(2)
    })
}

/// Status 0 or 1.
pub fn exit_code(success: bool) -> ExitCode {
    ExitCode::from(u8::from(!success))
}
