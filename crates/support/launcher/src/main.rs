//! What `cargo xtask` starts. It builds in a moment, so a new learner can read the first lesson
//! while one call of cargo builds `xtask` and candle side by side.

#[allow(dead_code)]
#[path = "../../../checking/course/src/layout/parts.rs"]
mod parts;
mod welcome;

use std::{
    convert::Infallible,
    env,
    ffi::OsString,
    io,
    path::Path,
    process::{Command, ExitCode},
};

/// The commands that go on to build the lessons' libraries.
const NEED_CANDLE: [&str; 6] = ["watch", "check", "run", "trace", "play", "report"];

fn main() -> ExitCode {
    let Err(error) = launch();
    eprintln!("error: {error}");
    ExitCode::from(2)
}

fn launch() -> io::Result<Infallible> {
    let own_folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let root = Path::new(&own_folder).ancestors().nth(3);
    let root = root.ok_or_else(|| io::Error::other("run this as `cargo xtask`"))?;
    let (program, mut packages) = (launcher::program("xtask")?, vec!["xtask"]);
    if !program.exists() {
        if needs_candle() {
            eprintln!("{}", welcome::first_lesson(root)?);
            packages.push("lessons");
        } else {
            eprintln!("Building the course's commands. That is needed only once.");
        }
    }
    launcher::ensure_built(root, &program, &packages)?;
    Err(launcher::hand_over(
        Command::new(program).args(env::args_os().skip(1)),
    ))
}

fn needs_candle() -> bool {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let is_one_of = |word: &OsString, words: &[&str]| words.iter().any(|known| word == known);
    arguments
        .first()
        .is_some_and(|it| is_one_of(it, &NEED_CANDLE))
        && !arguments.iter().any(|it| is_one_of(it, &["--help", "-h"]))
}
