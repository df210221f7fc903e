//! Compiles a copy of an answer, with an entry point of ours appended.
//!
//! The copy is the crate root, so `crate::` paths and crate attributes mean what they do under
//! `cargo run`, and it keeps the answer's path and line numbers, so messages point to the answer.

mod entry;
mod rustc;
mod salvage;
mod together;

use std::{
    collections::{BTreeSet, HashMap},
    env,
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use course::{Lesson, Part, Side};
use plumbing::text::without_colour;
use record::MAIN;
use tempfile::TempDir;

use crate::{Run, Verdict, Workbench};
pub(crate) use entry::Wrapped;
pub(crate) use rustc::Report;
use rustc::{Diagnostic, render};
use salvage::Salvage;

/// Errors of syntax hide those of types, and those hide errors of borrowing.
const MOST_SALVAGES: usize = 5;
const MODULE_FILE_NOT_FOUND: &str = "E0583";
const CRATE_NOT_FOUND: &str = "E0463";
const ONE_FILE: &str = "A lesson is one file, so `mod name;` finds nothing to load. Move that \
                        module's code into the lesson, as `mod name { … }`.";

/// A compiled answer. Dropping the last clone deletes its files.
#[derive(Clone)]
pub struct Program {
    _scratch: Arc<TempDir>,
    pub(crate) executable: PathBuf,
    /// Its place among the executable's answers, if it was built to share one.
    pub(crate) place: Option<usize>,
}

/// What came of compiling an answer.
#[derive(Default)]
pub struct Build {
    /// The answer's path, as messages show it.
    pub file: String,
    pub source: String,
    /// Of all but the `broken` functions. `None` if the errors are not inside functions.
    pub program: Option<Program>,
    /// What the program was made from.
    pub(crate) salvaged: String,
    pub(crate) broken: BTreeSet<String>,
    /// As rustc prints them, in colour.
    pub errors: Vec<String>,
    pub warnings: String,
    /// Whether the compiler failed for no cause in the code, so that it may not next time.
    pub(crate) by_accident: bool,
    /// The runs that are made already, by the step's index and the hidden seed.
    pub(crate) runs: HashMap<(usize, Option<u64>), Run>,
}

impl Build {
    /// For an answer that has to compile.
    pub fn whole(self) -> Result<Program> {
        let errors = without_colour(&self.errors.join("\n\n"));
        let program = self.program.filter(|_| errors.is_empty());
        program.with_context(|| format!("it does not compile:\n{errors}"))
    }
}

/// One try at making a program.
pub(crate) struct Attempt {
    pub wrapped: Wrapped,
    pub report: Report,
    pub program: Option<Program>,
}

impl Attempt {
    /// Where each error is, as bytes of the wrapped text.
    fn error_places(&self, file: &str) -> Vec<usize> {
        let errors = self.report.errors.iter();
        let places = errors.filter_map(|error| error.places(file).into_iter().next());
        places.map(|place| place.start).collect()
    }
}

impl Workbench {
    /// An error is ours. The answer's are in the [`Build`].
    pub fn compile(&self, lesson: &Lesson, side: Side, source: &[u8]) -> Result<Build> {
        let mut build = Build {
            file: lesson.file(side),
            source: as_text(source),
            ..Build::default()
        };
        let attempt = self.link(lesson, &build.file, &build.source, &self.entries(lesson))?;
        if attempt.report.succeeded() {
            let is_own =
                |place: &std::ops::Range<_>| attempt.wrapped.in_answer(place.start).is_some();
            let warnings = attempt.report.warnings.iter();
            build.warnings =
                render(warnings.filter(|it| it.places(&build.file).iter().any(is_own)));
            (build.program, build.salvaged) = (attempt.program, build.source.clone());
        } else {
            self.salvage(lesson, &mut build, attempt)?;
        }
        Ok(build)
    }

    /// The functions that a program of this lesson can be asked to run.
    fn entries<'a>(&self, lesson: &'a Lesson) -> Vec<&'a str> {
        let steps = lesson.steps.iter().map(|step| step.name.as_str());
        steps.chain(self.thorough.then_some(MAIN)).collect()
    }

    /// Makes a program that can run the functions in `entries`.
    pub(crate) fn link(
        &self,
        lesson: &Lesson,
        file: &str,
        source: &str,
        entries: &[&str],
    ) -> Result<Attempt> {
        let scratch = Arc::new(self.new_scratch()?);
        let (folder, reuse) = match &self.incremental {
            // Each unit costs a thread and a file, even if it is reused.
            Some(folder) => (
                folder.as_path(),
                &["-Ccodegen-units=4", "-Cincremental=cache"][..],
            ),
            None => (scratch.path(), &["-Ccodegen-units=1"][..]),
        };
        crate::platform::forget_old_objects(folder);
        let name = format!("answer{}", env::consts::EXE_SUFFIX);
        let wrapped = Wrapped::new(&self.kit, lesson, file, source, entries);
        let flags = [reuse, &["-o", &name]].concat();
        let rustc = || self.rustc(&lesson.id, folder, file, wrapped.text.as_bytes(), &flags);
        let mut report = rustc()?;
        if report.is_unexplained() {
            report = rustc()?;
        }
        let program = report.succeeded().then(|| Program {
            executable: folder.join(&name),
            _scratch: Arc::clone(&scratch),
            place: None,
        });
        Ok(Attempt {
            wrapped,
            report,
            program,
        })
    }

    /// Notes the errors of `attempt`, and tries again without the functions that they are in.
    fn salvage(&self, lesson: &Lesson, build: &mut Build, mut attempt: Attempt) -> Result<()> {
        let (source, starter) = (build.source.clone(), lesson.read(Part::Starter)?);
        let mut salvage = Salvage::new(&source, &starter);
        let mut entries = self.entries(lesson);
        build.salvaged = source.clone();
        for round in 0..MOST_SALVAGES {
            self.ensure_answer_is_at_fault(lesson, &build.file, &attempt)?;
            let places = attempt.error_places(&build.file);
            if places.is_empty() {
                build.by_accident = attempt.report.is_unexplained();
                build.errors.push(attempt.report.complaint());
                return Ok(());
            }
            let wrapped = &attempt.wrapped;
            let own: Vec<_> = places
                .iter()
                .filter_map(|&at| wrapped.in_answer(at))
                .collect();
            let is_unparsed = salvage.cut_unparsed();
            if is_unparsed || !own.is_empty() {
                self.note_own_errors(lesson, build, &attempt)?;
            }
            if !is_unparsed {
                let uncallable =
                    |name: &mut &str| places.iter().any(|&at| wrapped.in_call_of(name, at));
                let uncallable: Vec<&str> = entries.extract_if(.., uncallable).collect();
                if own.is_empty() && uncallable.is_empty() {
                    return self.note_own_errors(lesson, build, &attempt);
                }
                for name in uncallable {
                    if build.broken.insert(name.into()) && name != MAIN {
                        build.errors.push(salvage.why_uncallable(name));
                    }
                }
                if salvage.cut_at(&own).is_none() {
                    return Ok(());
                }
            }
            if round == 0 && !build.errors.is_empty() {
                self.foretell(&Verdict::unbuilt(lesson, build.errors.join("\n\n")));
            }
            build.broken.extend(salvage.cut_functions().cloned());
            build.salvaged = salvage.text();
            attempt = self.link(lesson, &build.file, &build.salvaged, &entries)?;
            if attempt.report.succeeded() {
                build.program = attempt.program;
                break;
            }
        }
        Ok(())
    }

    /// Adds the errors that quote none of our code, and that are not there yet.
    fn note_own_errors(&self, lesson: &Lesson, build: &mut Build, attempt: &Attempt) -> Result<()> {
        let quotes_us = |error: &Diagnostic| {
            let (text, places) = (without_colour(&error.rendered), error.places(&build.file));
            let mut ends = places.iter().map(|place| place.end.saturating_sub(1));
            ends.any(|end| attempt.wrapped.in_answer(end).is_none())
                || (["no_main", "::probe::", "__probe"].iter()).any(|ours| text.contains(ours))
        };
        let mut errors = &attempt.report.errors;
        let alone;
        if errors.iter().any(quotes_us) {
            let (scratch, flags) = (self.new_scratch()?, ["--crate-type=lib", "--emit=metadata"]);
            let source = build.salvaged.as_bytes();
            alone = self.rustc(&lesson.id, scratch.path(), &build.file, source, &flags)?;
            if alone.errors.iter().any(|error| !error.spans.is_empty()) {
                errors = &alone.errors;
            }
        }
        let is_new = |text: &String| !build.errors.iter().any(|known| known.contains(text));
        let fresh = errors.iter().filter(|error| !error.spans.is_empty());
        let fresh =
            fresh.filter(|error| !without_colour(&error.rendered).contains(salvage::EMPTIED));
        let text = render(fresh.filter(|error| is_new(&render([*error]))));
        if has_code(&attempt.report, MODULE_FILE_NOT_FOUND) {
            build.errors.push(ONE_FILE.into());
        }
        build.errors.extend((!text.is_empty()).then_some(text));
        Ok(())
    }

    /// A missing linker or a full disk is no fault of the answer's.
    fn ensure_answer_is_at_fault(
        &self,
        lesson: &Lesson,
        file: &str,
        attempt: &Attempt,
    ) -> Result<()> {
        if attempt.report.is_unexplained() || has_code(&attempt.report, CRATE_NOT_FOUND) {
            let starter = self.link(lesson, file, &lesson.read(Part::Starter)?, &[])?;
            let complaint = starter.report.complaint();
            ensure!(
                starter.report.succeeded(),
                "even the untouched starter does not build here:\n{complaint}"
            );
        }
        Ok(())
    }
}

fn has_code(report: &Report, code: &str) -> bool {
    let mut codes = report.errors.iter().flat_map(|error| &error.code);
    codes.any(|found| found.code == code)
}

/// Without what is allowed only at the very start of a file, since ours begins before it.
pub(crate) fn as_text(source: &[u8]) -> String {
    let text = String::from_utf8_lossy(source);
    let text = text.trim_start_matches('\u{feff}');
    match text.strip_prefix("#!/") {
        Some(rest) => format!("// {rest}"),
        None => text.into(),
    }
}
