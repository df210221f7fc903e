//! One call of the compiler, and what it said.

use std::{env, ops::Range, path::Path, process::Stdio};

use anyhow::Result;
use plumbing::{files, text::printable_in_colour};
use serde::Deserialize;

use crate::{Phase, Workbench, platform, process::Exit};

const MOST_SHOWN: usize = 10;

#[derive(Deserialize)]
pub(crate) struct Diagnostic {
    level: String,
    pub code: Option<Code>,
    pub rendered: String,
    pub spans: Vec<Span>,
}

#[derive(Deserialize)]
pub(crate) struct Code {
    pub code: String,
}

#[derive(Deserialize)]
pub(crate) struct Span {
    file_name: String,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Diagnostic {
    /// The bytes of `file` that it points to, the main place first. For code that a macro wrote,
    /// that is where the macro was called.
    pub fn places(&self, file: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<&Span> = self.spans.iter().collect();
        spans.sort_by_key(|span| !span.is_primary);
        let outermost = |span| {
            let calls = std::iter::successors(Some(span), |span: &&Span| {
                span.expansion.as_ref().map(|call| &call.span)
            });
            let span = calls.filter(|span| span.file_name == file).last()?;
            Some(span.byte_start..span.byte_end)
        };
        spans.into_iter().filter_map(outermost).collect()
    }
}

pub(crate) struct Report {
    pub exit: Exit,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Report {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0)
    }

    /// Whether it failed for no cause in the code, as when it or the linker is killed.
    pub fn is_unexplained(&self) -> bool {
        matches!(self.exit, Exit::Killed(_) | Exit::Code(1..) | Exit::Stalled)
            && self.errors.iter().all(|error| error.spans.is_empty())
    }

    /// For a failure that points to no line.
    pub fn complaint(&self) -> String {
        let cause = match self.exit {
            Exit::OutOfCpu | Exit::Stalled => "ran out of time",
            Exit::OutOfMemory => "ran out of memory",
            Exit::FileTooLarge | Exit::Breach(_) => "wrote more than it may",
            _ if self.errors.is_empty() => "stopped without an error message",
            _ => return render(&self.errors),
        };
        format!("The compiler {cause}. Look for a constant or a macro that never ends.")
    }
}

pub(crate) fn render<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let shown = diagnostics.into_iter().take(MOST_SHOWN);
    let text = shown.flat_map(|diagnostic| diagnostic.rendered.chars().take(6000));
    printable_in_colour(text.collect::<String>().trim_end())
}

impl Workbench {
    /// Compiles `source` as the crate `name`, from `file` in `folder`.
    pub(crate) fn rustc(
        &self,
        name: &str,
        folder: &Path,
        file: &str,
        source: &[u8],
        flags: &[&str],
    ) -> Result<Report> {
        files::write(&folder.join(file), source)?;
        let mut command = self.kit.rustc();
        // `env!("HOME")` finds nothing in the grader, so it must find nothing in a check.
        let source = String::from_utf8_lossy(source);
        for after in source.split("env!").skip(1) {
            let variable = after.split('"').nth(1).unwrap_or_default();
            if !["PATH", "TMPDIR"].contains(&variable)
                && env::vars_os().any(|(set, _)| set == variable)
            {
                command.env_remove(variable);
            }
        }
        command
            .args([file, "--crate-name", name])
            .arg(if self.thorough {
                "--cap-lints=warn"
            } else {
                "--cap-lints=allow"
            })
            .args(["-Adead_code", "-Aunused_imports"])
            .args(["--error-format=json", "--json=diagnostic-rendered-ansi"])
            .arg("-Cembed-bitcode=no")
            .args(self.thorough.then_some("-Cdebuginfo=line-tables-only"))
            .args(platform::RUSTC_FLAGS)
            .args(flags)
            // What `env!` finds under cargo.
            .env("CARGO_MANIFEST_DIR", ".")
            .env("CARGO_PKG_NAME", "exercises")
            .env("CARGO_PKG_VERSION", env!("CARGO_PKG_VERSION"))
            .env("CARGO_BIN_NAME", name)
            .env("CARGO_CRATE_NAME", name)
            .stdin(Stdio::null());
        let ended = self.execute(command, Phase::Compile, folder, &self.compiler_limits)?;
        let parsed = ended.output.lines().map(serde_json::from_str::<Diagnostic>);
        let (errors, mut warnings): (Vec<_>, Vec<_>) =
            parsed.flatten().partition(|said| said.level == "error");
        warnings.retain(|said| said.level == "warning");
        Ok(Report {
            exit: ended.exit,
            errors,
            warnings,
        })
    }
}
