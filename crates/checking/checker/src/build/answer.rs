//! Builds as much of an answer as compiles.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use course::{Lesson, Part, Side};
use plumbing::text::without_colour;
use record::MAIN;

use super::{
    diagnostic::{CompileError, Diagnostic, MOST_SHOWN, render},
    entry::{Linked, NO_MAIN, link},
    rustc::{Profile, Program, compile},
    stubs::{STUB_START, Stubs},
};
use crate::harness::Harness;

/// rustc reports errors in stages: syntax, then types, then borrowing. Each may take a round.
const MOST_ROUNDS: usize = 6;
const MODULE_FILE_NOT_FOUND: &str = "E0583";
const CRATE_NOT_FOUND: &str = "E0463";
/// How the error of `include_str!` and `include_bytes!` starts. It has no code.
const FILE_NOT_READ: &str = "couldn't read";
const ONE_FILE: &str = "A lesson is one file, so `mod name;` finds nothing to load. Move that \
                        module's code into the lesson, as `mod name { … }`.";

#[derive(Default)]
pub struct Build {
    /// The answer's path, as messages show it.
    pub file: String,
    pub source: String,
    /// `None` if an error is outside every function.
    pub program: Option<Program>,
    /// The functions that do not compile. The program has stubs in their place.
    pub broken: BTreeSet<String>,
    /// The source with those stubs, if there are any.
    pub stubbed_source: Option<String>,
    pub errors: Vec<CompileError>,
    pub warnings: String,
    /// Whether the compiler failed for no cause in the code.
    pub was_interrupted: bool,
}

impl Build {
    /// The program, if it can run this function.
    pub fn program_for(&self, function: &str) -> Option<&Program> {
        let program = self.program.as_ref()?;
        let is_left_out = function == MAIN && !program.is_full;
        (!is_left_out && !self.broken.contains(function)).then_some(program)
    }

    /// For an answer that has to compile.
    pub fn whole(self) -> Result<Program> {
        let errors = without_colour(&CompileError::full_text(&self.errors));
        let program = self.program.filter(|_| errors.is_empty());
        program.with_context(|| format!("it does not compile:\n{errors}"))
    }
}

/// The answer's errors are in the [`Build`], and an `Err` is a fault of the machine or the course.
/// `on_errors` gets the first errors at once, before the rest of the answer is built.
pub fn build(
    harness: &Harness,
    lesson: &Lesson,
    (side, source): (Side, &[u8]),
    profile: Profile,
    on_errors: &dyn Fn(Vec<CompileError>),
) -> Result<Build> {
    let (file, source, starter) = (
        lesson.file(side),
        as_text(source),
        lesson.read(Part::Starter)?,
    );
    let mut entries: Vec<&str> = lesson.steps.iter().map(|it| it.name.as_str()).collect();
    entries.extend((profile != Profile::Fast).then_some(MAIN));
    let mut build = Build {
        file: file.clone(),
        source: source.clone(),
        ..Build::default()
    };
    // Parsing takes time, so it waits for the first error.
    let mut stubs = None;
    for round in 0..MOST_ROUNDS {
        let text = build.stubbed_source.as_ref().unwrap_or(&source);
        let linked = link(harness, lesson, (&file, text), &entries, profile)?;
        if linked.compiled.program.is_some() {
            let is_own =
                |it: &&Diagnostic| round == 0 && linked.places(it).iter().any(Option::is_some);
            build.warnings = render(linked.compiled.warnings.iter().filter(is_own));
            build.program = linked.compiled.program;
            break;
        }
        if linked.compiled.was_interrupted() || linked.compiled.has_error(CRATE_NOT_FOUND) {
            ensure_starter_builds(harness, lesson, (&file, &starter))?;
        }
        let stubs = stubs.get_or_insert_with(|| Stubs::new(&source, &starter));
        if !remove_faults(harness, lesson, &linked, stubs, &mut entries, &mut build)? {
            break;
        }
        if round == 0 && !build.errors.is_empty() {
            on_errors(build.errors.clone());
        }
        build.broken.extend(stubs.cut_functions().cloned());
        build.stubbed_source = Some(stubs.text());
    }
    Ok(build)
}

/// Adds the errors of `linked` to `build`. Then it replaces the functions that they are in by stubs,
/// and drops the `entries` that cannot be called. Returns whether another round can help.
fn remove_faults(
    harness: &Harness,
    lesson: &Lesson,
    linked: &Linked,
    stubs: &mut Stubs,
    entries: &mut Vec<&str>,
    build: &mut Build,
) -> Result<bool> {
    let errors = linked.compiled.errors.iter();
    let places: Vec<_> = errors
        .filter_map(|it| linked.places(it).into_iter().next())
        .collect();
    if places.is_empty() {
        build.was_interrupted = linked.compiled.was_interrupted();
        build.errors.push(linked.compiled.failure().into());
        return Ok(false);
    }
    if stubs.cut_unparsed() {
        add_own_errors(harness, lesson, linked, build)?;
        return Ok(true);
    }
    let own: Vec<usize> = places.iter().flatten().map(|place| place.start).collect();
    let uncallable: Vec<&str> = entries
        .extract_if(.., |it| linked.cannot_call(it))
        .collect();
    if !own.is_empty() || uncallable.is_empty() {
        add_own_errors(harness, lesson, linked, build)?;
    }
    for &name in &uncallable {
        if build.broken.insert(name.into()) && name != MAIN {
            build.errors.push(stubs.why_uncallable(name).into());
        }
    }
    Ok(own.len() + uncallable.len() > 0 && stubs.cut_at(&own).is_some())
}

/// Adds the errors that are not there yet. If one of them quotes the appended code, as an unclosed
/// brace does, they are taken from compiling the answer by itself.
fn add_own_errors(
    harness: &Harness,
    lesson: &Lesson,
    linked: &Linked,
    build: &mut Build,
) -> Result<()> {
    let source = build.stubbed_source.as_ref().unwrap_or(&build.source);
    let quotes_our_code = |error: &Diagnostic| {
        let (text, places) = (without_colour(&error.rendered()), linked.places(error));
        places
            .iter()
            .any(|it| it.as_ref().is_none_or(|place| place.end > source.len()))
            || (["no_main", "::probe::", "__probe"].iter()).any(|ours| text.contains(ours))
    };
    let (mut errors, mut offset) = (&linked.compiled.errors, NO_MAIN.len());
    let alone;
    if errors.iter().any(quotes_our_code) {
        alone = compile(
            harness,
            Some(lesson),
            &[(&build.file, source)],
            Profile::TypeCheck,
        )?;
        if alone.errors.iter().any(|error| !error.spans.is_empty()) {
            (errors, offset) = (&alone.errors, 0);
        }
    }
    if linked.compiled.has_error(MODULE_FILE_NOT_FOUND) {
        build.errors.push(ONE_FILE.to_owned().into());
    }
    if errors
        .iter()
        .any(|it| it.message.starts_with(FILE_NOT_READ))
    {
        let data = Part::Data.of(&lesson.id);
        let rule = format!("An answer can include only the files in `../{data}/`.");
        build.errors.push(rule.into());
    }
    for error in errors
        .iter()
        .filter(|it| !it.spans.is_empty())
        .take(MOST_SHOWN)
    {
        let place = error.places(&build.file).into_iter().next();
        let place = place.and_then(|it| Some(it.start.checked_sub(offset)?..it.end - offset));
        let error = error.to_error(source, place);
        let is_known = build.errors.iter().any(|known| known.full == error.full);
        if !is_known && !without_colour(&error.full).contains(STUB_START) {
            build.errors.push(error);
        }
    }
    Ok(())
}

/// A missing linker or a full disk is not the answer's fault.
fn ensure_starter_builds(harness: &Harness, lesson: &Lesson, starter: (&str, &str)) -> Result<()> {
    let compiled = link(harness, lesson, starter, &[], Profile::Fast)?.compiled;
    ensure!(
        compiled.program.is_some(),
        "even the untouched starter does not build here:\n{}",
        compiled.failure()
    );
    Ok(())
}

/// Removes a byte order mark and disables a `#!` line. Rust allows those only at the very start of
/// a file, and our copy has an attribute before them.
pub fn as_text(source: &[u8]) -> String {
    let text = String::from_utf8_lossy(source);
    let text = text.trim_start_matches('\u{feff}');
    match text.strip_prefix("#!/") {
        Some(rest) => format!("// {rest}"),
        None => text.into(),
    }
}
