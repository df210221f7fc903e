//! What `cargo xtask` starts. It builds in a moment, so a new learner can read the first lesson
//! while one call of cargo builds `xtask` and candle side by side.

mod freshness;
#[allow(dead_code)]
#[path = "../../course/src/layout/parts.rs"]
mod parts;
#[path = "../../checker/src/toolchain/quiet.rs"]
mod quiet;
mod welcome;

use std::{
    env,
    ffi::OsString,
    io,
    path::Path,
    process::{Command, ExitCode, Stdio},
};

use freshness::Stamp;

/// The commands that go on to build the lessons' libraries.
const NEED_CANDLE: [&str; 6] = ["watch", "check", "run", "trace", "play", "report"];

fn main() -> ExitCode {
    launch().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn launch() -> io::Result<ExitCode> {
    let own_folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let root = Path::new(&own_folder).ancestors().nth(2);
    let root = root.ok_or_else(|| io::Error::other("run this as `cargo xtask`"))?;
    let launcher = env::current_exe()?;
    let xtask = launcher.with_file_name(format!("xtask{}", env::consts::EXE_SUFFIX));
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();

    let stamp = Stamp::of(root, &launcher, &xtask);
    if !stamp.is_fresh() {
        let is_first = !xtask.exists();
        let with_candle = is_first && needs_candle(&arguments);
        if with_candle {
            eprintln!("{}", welcome::first_lesson(root)?);
        } else if is_first {
            eprintln!("Building the course's commands. This is needed only once.");
        }
        stamp.renew_by(|| build(with_candle))?;
    }
    hand_over(Command::new(xtask).args(arguments))
}

fn needs_candle(arguments: &[OsString]) -> bool {
    let is_one_of = |word: &OsString, words: &[&str]| words.iter().any(|known| word == known);
    arguments
        .first()
        .is_some_and(|it| is_one_of(it, &NEED_CANDLE))
        && !arguments.iter().any(|it| is_one_of(it, &["--help", "-h"]))
}

fn build(with_candle: bool) -> io::Result<()> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    quiet::with_only_progress(cargo.args(["build", "--package=xtask"]))
        .args(with_candle.then_some("--package=lessons"))
        .stdin(Stdio::null());
    match cargo.status()?.success() {
        true => Ok(()),
        false => Err(io::Error::other(
            "the course did not build: see cargo's message",
        )),
    }
}

/// A signal that is meant for us then reaches `xtask`.
#[cfg(unix)]
fn hand_over(xtask: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(xtask))
}

#[cfg(not(unix))]
fn hand_over(xtask: &mut Command) -> io::Result<ExitCode> {
    std::process::exit(xtask.status()?.code().unwrap_or(2))
}
