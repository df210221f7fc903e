//! Type-checks several versions of an answer in one call of rustc, and reads their errors.

use std::ops::Range;

use anyhow::{Result, ensure};
use checker::{
    Harness,
    build::{Diagnostic, Profile, compile},
};
use course::Lesson;
use sandbox::Cancelled;
use source::{Change, line_at};

/// rustc reports this error in its last stage. Without it, it may not have looked at the rest.
const LAST_STAGE: &str = "fn last_stage(moved: String) -> [String; 2] { [moved, moved] }";
/// Shorter names are all similar to each other.
const SHORTEST_SIMILAR_NAME: usize = 5;

#[derive(Clone)]
pub(super) struct Error {
    /// rustc's code, message, labels and notes, for the rules to match. If the code at fault is the
    /// value of an assignment, "is assigned" follows.
    pub message: String,
    pub line: usize,
    /// The main one first.
    pub places: Vec<Range<usize>>,
    /// What rustc says of each of its suggestions, with the change.
    pub suggestions: Vec<(String, Change)>,
}

/// The errors of each source, in the order in which to mend them.
pub(super) fn errors_of(
    harness: &Harness,
    lesson: &Lesson,
    sources: &[&str],
) -> Result<Vec<Vec<Error>>> {
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    let (mut root, mut names) = (LAST_STAGE.to_owned(), Vec::new());
    for i in 0..sources.len() {
        // An answer's paths to the lesson's data files start from this folder.
        let name = format!("exercises/m{i}.rs");
        root += &format!("#[path = {name:?}] mod m{i};");
        names.push(name);
    }
    let mut files = vec![("all.rs", root.as_str())];
    files.extend(names.iter().map(String::as_str).zip(sources.to_vec()));
    let compiled = compile(harness, Some(lesson), &files, Profile::TypeCheck)?;
    let is_last_stage = |error: &Diagnostic| !error.places("all.rs").is_empty();
    let is_complete = compiled.errors.iter().any(is_last_stage) && !compiled.was_cut;
    let mut all = Vec::new();
    for &(file, source) in &files[1..] {
        let read = |error| Error::new(error, file, source);
        let mut errors: Vec<Error> = compiled.errors.iter().filter_map(read).collect();
        if !is_complete && sources.len() > 1 {
            errors = errors_of(harness, lesson, &[source])?.remove(0);
        } else {
            // If the compiler was stopped, a source without errors proves nothing.
            ensure!(is_complete || !errors.is_empty(), Cancelled);
        }
        // Python's `**` parses as a product with a dereference, which causes the line's other errors.
        errors.sort_by_key(|it| (!it.is_of_syntax(), it.line, !it.has_code(&["E0614"])));
        all.push(errors);
    }
    Ok(all)
}

impl Error {
    fn new(error: &Diagnostic, file: &str, source: &str) -> Option<Self> {
        let (mut places, mut suggestions) = (error.places(file), Vec::new());
        let line = line_at(source, places.first()?.start);
        let mut texts: Vec<&str> = error.code.iter().map(|it| it.code.as_str()).collect();
        for part in [error].into_iter().chain(&error.children) {
            let is_name = part.message.contains("similar name");
            match suggested_change(part, file, source) {
                Some((_, name)) if is_name && name.len() < SHORTEST_SIMILAR_NAME => {}
                Some(change) => suggestions.push((part.message.clone(), change)),
                None => places.extend(part.places(file)),
            }
            // The lists of other types that have a trait would fit rules by accident.
            let lists = ["other types implement", "is implemented for"];
            if !lists.iter().any(|words| part.message.contains(words)) {
                texts.push(&part.message);
            }
            texts.extend(part.spans.iter().flat_map(|it| it.label.as_deref()));
        }
        let before = source[..places[0].start]
            .rsplit(['\n', ';', '{'])
            .next()?
            .trim();
        texts.extend(
            (before.ends_with(" =") && !before.starts_with("let ")).then_some("is assigned"),
        );
        let message = texts.join("; ").replace("candle_core::", "");
        Some(Self {
            message,
            line,
            places,
            suggestions,
        })
    }

    pub fn has_code(&self, codes: &[&str]) -> bool {
        codes.iter().any(|code| self.message.starts_with(code))
    }

    pub fn is_of_borrowing(&self) -> bool {
        self.has_code(&[
            "E038", "E0499", "E050", "E0515", "E0594", "E0596", "E0597", "E0716",
        ])
    }

    /// rustc gives a code to nearly every error that is not one of syntax.
    pub fn is_of_syntax(&self) -> bool {
        !self.has_code(&["E0", "negative integers", "cannot find macro"])
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.line == other.line && self.message == other.message
    }
}

/// The parts of a suggestion as one change. Of parts that are alternatives, it takes the first.
fn suggested_change(suggestion: &Diagnostic, file: &str, source: &str) -> Option<Change> {
    let mut parts = Vec::new();
    for span in &suggestion.spans {
        parts.extend(span.place(file).zip(span.suggested_replacement.clone()));
    }
    parts.sort_by_key(|it| it.0.start);
    parts.dedup_by_key(|it| it.0.start);
    let (mut bytes, mut text) = parts.first()?.clone();
    for (later, new) in &parts[1..] {
        text += &[source.get(bytes.end..later.start)?, new].concat();
        bytes.end = later.end;
    }
    Some((bytes, text))
}
