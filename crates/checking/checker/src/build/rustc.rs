//! The one place that calls the compiler on an answer.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
};

use anyhow::Result;
use course::{Lesson, Part, layout};
use plumbing::{Scratch, files};
use sandbox::Exit;

use super::diagnostic::{Diagnostic, render};
use crate::harness::{Harness, Process};

/// The name of a compiled answer, without its extension.
const PROGRAM: &str = "answer";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile<'a> {
    /// With warnings, with `main`, and with the line tables that give an error its line.
    Full,
    /// The same, in a folder where rustc keeps its work for the next edit. The caller makes sure
    /// that only one answer at a time is compiled and run there.
    Incremental(&'a Path),
    /// No warnings, no `main` and no line tables, for a program of which only the results are wanted.
    Fast,
    /// Only the errors, and no program.
    TypeCheck,
}

impl Profile<'_> {
    fn flags(self) -> &'static [&'static str] {
        const LINES: &str = "-Cdebuginfo=line-tables-only";
        match self {
            Self::Full => &["--cap-lints=warn", LINES, "-Ccodegen-units=1"],
            // Each unit costs a thread and a file, even if it is reused.
            Self::Incremental(_) => &[
                "--cap-lints=warn",
                LINES,
                "-Ccodegen-units=4",
                "-Cincremental=cache",
            ],
            Self::Fast => &["--cap-lints=allow", "-Ccodegen-units=1"],
            Self::TypeCheck => &["--cap-lints=allow", "--crate-type=lib", "--emit=metadata"],
        }
    }
}

/// A compiled answer. Dropping the last clone deletes its temporary files.
#[derive(Clone)]
pub struct Program {
    _folder: Arc<Scratch>,
    pub executable: PathBuf,
    /// False if it was built with [`Profile::Fast`].
    pub is_full: bool,
}

pub struct Compiled {
    /// `None` if the compiler failed.
    pub program: Option<Program>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Whether the compiler printed more than is kept, so that some errors may be missing.
    pub was_cut: bool,
    exit: Exit,
}

impl Compiled {
    /// Whether it failed for no cause in the code, as when the compiler or the linker is killed.
    pub fn was_interrupted(&self) -> bool {
        matches!(self.exit, Exit::Killed(_) | Exit::Code(1..) | Exit::Stalled)
            && self.errors.iter().all(|error| error.spans.is_empty())
    }

    pub(crate) fn has_error(&self, code: &str) -> bool {
        let mut codes = self.errors.iter().flat_map(|error| &error.code);
        codes.any(|found| found.code == code)
    }

    /// The message for a failure that points to no line.
    pub(crate) fn failure(&self) -> String {
        let cause = match self.exit {
            Exit::OutOfCpu | Exit::Stalled => "ran out of time",
            Exit::OutOfMemory => "ran out of memory",
            Exit::FileTooLarge | Exit::Violation(_) => "wrote more than it may",
            _ if self.errors.is_empty() => "stopped without an error message",
            _ => return render(&self.errors),
        };
        format!("The compiler {cause}. Look for a constant or a macro that never ends.")
    }
}

/// Compiles a crate from `sources`, each a path with its text. The first is the root. They can
/// include the data files of `lesson`, which is `None` if they belong to several lessons.
pub fn compile(
    harness: &Harness,
    lesson: Option<&Lesson>,
    sources: &[(&str, &str)],
    profile: Profile,
) -> Result<Compiled> {
    let temporary = Arc::new(harness.new_folder(Process::Compiler)?);
    let folder = match profile {
        Profile::Incremental(folder) => folder,
        _ => temporary.path(),
    };
    remove_earlier_output(folder)?;
    for (file, text) in sources {
        files::write(&folder.join(file), text)?;
    }
    if let Some(lesson) = lesson {
        copy_data(lesson, folder)?;
    }
    let name = lesson.map_or("answers", |lesson| &lesson.id);
    let executable = format!("{PROGRAM}{}", env::consts::EXE_SUFFIX);
    let attempt = || -> Result<Compiled> {
        let mut command = command(harness, name, sources[0]);
        command.args(profile.flags()).args(["-o", &executable]);
        let ended = harness.execute(Process::Compiler, command, folder)?;
        let parsed = ended.output.lines().map(serde_json::from_str::<Diagnostic>);
        let (errors, mut warnings): (Vec<_>, Vec<_>) =
            parsed.flatten().partition(|it| it.level == "error");
        warnings.retain(|it| it.level == "warning");
        Ok(Compiled {
            program: (ended.exit == Exit::Code(0)).then(|| Program {
                _folder: Arc::clone(&temporary),
                executable: folder.join(&executable),
                is_full: profile != Profile::Fast,
            }),
            errors,
            warnings,
            was_cut: ended.bytes_printed > Process::Compiler.limits().output_bytes,
            exit: ended.exit,
        })
    };
    let first = attempt()?;
    if first.was_interrupted() {
        attempt()
    } else {
        Ok(first)
    }
}

/// Gives the data files the same paths in `folder` as they have in the course. An answer then
/// finds them as it does under cargo, and the sandbox need not open any part of the course.
fn copy_data(lesson: &Lesson, folder: &Path) -> Result<()> {
    // An earlier build may have left a file that has been deleted since.
    let _ = fs::remove_dir_all(folder.join(layout::LESSONS));
    let (data, copy) = (
        lesson.path(Part::Data),
        folder.join(Part::Data.of(&lesson.id)),
    );
    for file in files::sources_below(&data)? {
        files::write(&copy.join(file.strip_prefix(&data)?), files::read(&file)?)?;
    }
    Ok(())
}

fn command(harness: &Harness, name: &str, (root, text): (&str, &str)) -> Command {
    let mut command = harness.kit().rustc();
    // `env!("HOME")` finds nothing in the grader, so it must find nothing in a check.
    for after in text.split("env!").skip(1) {
        let variable = after.split('"').nth(1).unwrap_or_default();
        if variable != "PATH" && env::vars_os().any(|(set, _)| set == variable) {
            command.env_remove(variable);
        }
    }
    command
        .args([root, "--crate-name", name])
        .args(["-Adead_code", "-Aunused_imports", "-Cembed-bitcode=no"])
        .args(["--error-format=json", "--json=diagnostic-rendered-ansi"])
        // This keeps rustc from running `dsymutil` after every link.
        .args(cfg!(target_os = "macos").then_some("-Csplit-debuginfo=unpacked"))
        // These are what `env!` finds under cargo.
        .env("CARGO_MANIFEST_DIR", ".")
        .env("CARGO_PKG_NAME", "exercises")
        .env("CARGO_PKG_VERSION", env!("CARGO_PKG_VERSION"))
        .env("CARGO_BIN_NAME", name)
        .env("CARGO_CRATE_NAME", name)
        .stdin(Stdio::null());
    command
}

/// On Windows, the linker cannot overwrite a program that a virus scanner has open, and does not
/// wait. On macOS, each build leaves its object files in `folder`, under new names.
fn remove_earlier_output(folder: &Path) -> Result<()> {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if name.starts_with(PROGRAM) || name.ends_with(".rcgu.o") {
            files::remove(&file.path())?;
        }
    }
    Ok(())
}
