//! Compiles a copy of an answer, with an entry point of ours appended.
//!
//! The copy is the crate root, so `crate::` paths and crate attributes mean what they do under
//! `cargo run`, and it keeps the answer's path and line numbers, so messages point to the answer.

mod together;

use std::{
    env,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
};

use anyhow::{Result, bail};
use course::{Lesson, Part, Side};
use plumbing::{
    files,
    text::{printable_in_colour, without_colour},
};
use record::MAIN;
use serde::Deserialize;
use tempfile::TempDir;

use crate::{
    Outline, Phase, Workbench, platform,
    process::{Ended, Exit},
};

/// Names the answer to run, in a program that holds several.
pub(crate) const MODULE_VARIABLE: &str = "POLYLINGS_LESSON";
const MOST_DIAGNOSTICS: usize = 10;
const MODULE_FILE_NOT_FOUND: &str = "E0583";

/// A compiled answer. Dropping it deletes its files.
pub struct Program {
    _scratch: Arc<TempDir>,
    pub(crate) executable: PathBuf,
    /// Set if the executable holds other answers too.
    pub(crate) module: Option<String>,
    /// The answer's path, as messages show it.
    pub file: String,
    pub source: String,
    /// As rustc prints them, in colour.
    pub warnings: String,
}

/// Why an answer does not compile, in rustc's colours.
pub struct CompileFailure(pub String);

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
}

impl Workbench {
    /// The outer error is ours; the inner one is the answer's.
    pub fn compile(
        &self,
        lesson: &Lesson,
        side: Side,
        source: &[u8],
    ) -> Result<Result<Program, CompileFailure>> {
        let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
        let (file, scratch) = (lesson.file(side), self.new_scratch()?);
        let folder = self.incremental.as_deref().unwrap_or(scratch.path());
        let executable = format!("answer{}", env::consts::EXE_SUFFIX);
        let reuse = self
            .incremental
            .as_ref()
            .map_or("-Ccodegen-units=1", |_| "-Cincremental=cache");
        let link = |source: &[u8]| {
            let whole = self.with_entry_point(lesson, &file, source);
            self.rustc(
                &lesson.id,
                folder,
                &file,
                &whole,
                &[reuse, "-o", &executable],
            )
        };
        let mut linked = link(source)?;
        // The compiler or the linker may have been killed from outside, which must not cost a grade.
        let is_unexplained = matches!(linked.exit, Exit::Killed(_) | Exit::Code(1..))
            && diagnostics(&linked, "error")
                .iter()
                .all(|error| error.spans.is_empty());
        if is_unexplained && self.confinement.is_some() {
            linked = link(source)?;
        }
        let text = String::from_utf8_lossy(source).into_owned();
        let last_line = text.split('\n').count();
        if linked.exit == Exit::Code(0) {
            let mut warnings = diagnostics(&linked, "warning");
            warnings.retain(|warning| warning.spans.iter().any(|at| at.line_start <= last_line));
            return Ok(Ok(Program {
                executable: folder.join(executable),
                _scratch: Arc::new(scratch),
                module: None,
                file,
                source: text,
                warnings: render(&warnings),
            }));
        }
        if matches!(
            linked.exit,
            Exit::OutOfCpu | Exit::OutOfMemory | Exit::Breach(_)
        ) {
            return Ok(Err(CompileFailure(gave_up(&linked))));
        }

        // The file by itself gives errors with none of our code in them.
        let flags = ["--crate-type=lib", "--emit=metadata"];
        let alone = self.rustc(&lesson.id, folder, &file, source, &flags)?;
        let mut own_errors = diagnostics(&alone, "error");
        // An older sandbox keeps rustc from moving its output into place, after all went well.
        if self.confinement.is_some() && own_errors.iter().all(|error| error.spans.is_empty()) {
            own_errors.clear();
        }
        let mut message = render(&own_errors);
        if message.contains(MODULE_FILE_NOT_FOUND) {
            message.insert_str(0, ONE_FILE);
        }
        let errors = diagnostics(&linked, "error");
        if message.is_empty() {
            message = changed_signatures(lesson, &text, last_line, &errors)?;
        }
        if message.is_empty() {
            message = render(&errors);
        }
        if message.is_empty() {
            message = gave_up(&linked);
        }
        // A missing linker or a full disk is no fault of the answer's.
        let located = errors.iter().any(|error| !error.spans.is_empty());
        let in_library = without_colour(&message).contains("can't find crate");
        if (!located || in_library)
            && link(lesson.read(Part::Starter)?.as_bytes())?.exit != Exit::Code(0)
        {
            bail!("even the untouched starter does not build here:\n{message}");
        }
        Ok(Err(CompileFailure(message)))
    }

    /// The probe of step `i` is on line `i + 2` after the answer's last.
    fn with_entry_point(&self, lesson: &Lesson, file: &str, source: &[u8]) -> Vec<u8> {
        let entry = format!(
            "\n{} use ::probe::fallback::*; const _: () = {{ {ENTRY} {{ {} }} }};\n",
            self.kit.prelude(),
            serve(lesson, file, "")
        );
        // `#!/usr/bin/env …` is allowed only at the very start.
        let comment = if source.starts_with(b"#!/") { "//" } else { "" };
        [b"#![no_main]", comment.as_bytes(), source, entry.as_bytes()].concat()
    }

    fn rustc(
        &self,
        name: &str,
        folder: &Path,
        file: &str,
        source: &[u8],
        flags: &[&str],
    ) -> Result<Ended> {
        files::write(&folder.join(file), source)?;
        let mut command = self.kit.rustc();
        command
            .args([file, "--crate-name", name])
            .args(["--cap-lints=warn", "-Adead_code", "-Aunused_imports"])
            .args(["--error-format=json", "--json=diagnostic-rendered-ansi"])
            .args(["-Cdebuginfo=line-tables-only", "-Cembed-bitcode=no"])
            .args(platform::RUSTC_FLAGS)
            .args(flags)
            // What `env!` finds under cargo.
            .env("CARGO_MANIFEST_DIR", ".")
            .env("CARGO_PKG_NAME", "exercises")
            .env("CARGO_PKG_VERSION", env!("CARGO_PKG_VERSION"))
            .env("CARGO_BIN_NAME", name)
            .env("CARGO_CRATE_NAME", name)
            .stdin(Stdio::null());
        self.execute(command, Phase::Compile, folder, &self.compiler_limits)
    }
}

const ENTRY: &str = "#[unsafe(export_name = \"main\")] extern \"C\" fn __entry() -> i32";

/// The call that passes an answer's steps to `probe`, with each probe on a line of its own.
fn serve(lesson: &Lesson, file: &str, more: &str) -> String {
    let module = lesson.module();
    let mut call = format!("::probe::serve({file:?}, &[\n");
    for step in &lesson.steps {
        let name = &step.name;
        call +=
            &format!("({name:?}, |__probe| ::lessons::{module}::{name}(self::{name}, __probe)),\n");
    }
    call + &format!(
        "({MAIN:?}, |_| {{ ::std::process::Termination::report(self::main()); ::core::result::Result::Ok(()) }}),{more}])"
    )
}

const ONE_FILE: &str = "A lesson is one file, so `mod name;` finds nothing to load. Move that \
                        module's code into the lesson, as `mod name { … }`.\n\n";

fn diagnostics(ended: &Ended, level: &str) -> Vec<Diagnostic> {
    let parsed = ended
        .output
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok());
    parsed
        .filter(|diagnostic: &Diagnostic| diagnostic.level == level)
        .collect()
}

fn render(diagnostics: &[Diagnostic]) -> String {
    let shown = diagnostics.iter().take(MOST_DIAGNOSTICS);
    let text = shown.flat_map(|diagnostic| diagnostic.rendered.chars().take(6000));
    printable_in_colour(text.collect::<String>().trim_end())
}

fn gave_up(ended: &Ended) -> String {
    let cause = match ended.exit {
        Exit::OutOfCpu | Exit::Stalled => "ran out of time",
        Exit::OutOfMemory => "ran out of memory",
        Exit::FileTooLarge | Exit::Breach(_) => "wrote more than it may",
        _ => "stopped without an error message",
    };
    format!("The compiler {cause}. Look for a constant or a macro that never ends.")
}

fn changed_signatures(
    lesson: &Lesson,
    answer: &str,
    last_line: usize,
    errors: &[Diagnostic],
) -> Result<String> {
    let signature = |source: &str, name: &str| {
        let function = &source[Outline::of(source).bytes_of(name)?];
        let head = function.split('{').next()?.trim_end();
        Some(printable_in_colour(&format!(
            "    pub {}",
            head.replace('\n', "\n    ")
        )))
    };
    let starter = lesson.read(Part::Starter)?;
    let mut messages = Vec::new();
    for (i, step) in lesson.steps.iter().enumerate() {
        let mut spans = errors.iter().flat_map(|error| &error.spans);
        if !spans.any(|span| span.line_start == last_line + 2 + i) {
            continue;
        }
        let name = &step.name;
        let expected = signature(&starter, name).unwrap_or_default();
        messages.push(match signature(answer, name) {
            Some(found) => format!(
                "The signature of step `{name}` has changed. The checker calls it as\n\n\
                 {expected}\n\nwith the types that the starter imports, but yours is\n\n{found}"
            ),
            None => format!(
                "Step `{name}` is missing. The checker expects this signature, at the top level \
                 of the file:\n\n{expected}"
            ),
        });
    }
    Ok(messages.join("\n\n"))
}
