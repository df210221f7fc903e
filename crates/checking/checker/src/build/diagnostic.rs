//! An error or a warning of rustc, from its JSON.

use std::ops::Range;

use plumbing::text::{abridged, printable, printable_in_colour, without_colour};
use serde::{Deserialize, Serialize};

pub(super) const MOST_SHOWN: usize = 10;

/// A reason that an answer does not compile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompileError {
    pub line: Option<usize>,
    /// The message and its line of code, without rustc's notes and suggestions.
    pub brief: String,
    /// As rustc prints it, in colour.
    pub full: String,
}

impl From<String> for CompileError {
    fn from(text: String) -> Self {
        Self {
            line: None,
            brief: text.clone(),
            full: text,
        }
    }
}

impl CompileError {
    pub fn full_text(errors: &[Self]) -> String {
        Vec::from_iter(errors.iter().map(|it| it.full.as_str())).join("\n\n")
    }
}

#[derive(Clone, Deserialize)]
pub struct Diagnostic {
    pub(crate) level: String,
    pub code: Option<Code>,
    pub message: String,
    rendered: Option<String>,
    pub spans: Vec<Span>,
    /// Its notes and suggestions.
    pub children: Vec<Diagnostic>,
}

#[derive(Clone, Deserialize)]
pub struct Code {
    pub code: String,
}

#[derive(Clone, Deserialize)]
pub struct Span {
    file_name: String,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    pub label: Option<String>,
    pub suggested_replacement: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Clone, Deserialize)]
struct Expansion {
    span: Span,
}

impl Span {
    /// Its bytes, if it is in `file`. For code that a macro wrote, that is where the macro was called.
    pub fn place(&self, file: &str) -> Option<Range<usize>> {
        let calls = std::iter::successors(Some(self), |span| Some(&span.expansion.as_ref()?.span));
        let span = calls.filter(|span| span.file_name == file).last()?;
        Some(span.byte_start..span.byte_end)
    }
}

impl Diagnostic {
    /// The bytes of `file` that it points to, the main place first.
    pub fn places(&self, file: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<&Span> = self.spans.iter().collect();
        // Of several main places, a use of a name is shorter than its definition.
        spans.sort_by_key(|span| {
            if span.is_primary {
                span.byte_end - span.byte_start
            } else {
                usize::MAX
            }
        });
        spans.iter().filter_map(|span| span.place(file)).collect()
    }

    pub(super) fn rendered(&self) -> String {
        let text: String = self
            .rendered
            .iter()
            .flat_map(|it| it.chars())
            .take(6000)
            .collect();
        printable_in_colour(text.trim_end())
    }

    /// `place` is its main one, in `source`.
    pub(super) fn to_error(&self, source: &str, place: Option<Range<usize>>) -> CompileError {
        let Some((before, after)) = place
            .as_ref()
            .and_then(|it| source.split_at_checked(it.start))
        else {
            return self.rendered().into();
        };
        let line = 1 + before.matches('\n').count();
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let after = after.lines().next().unwrap_or_default();
        let marked = after.get(..place.map_or(0, |it| it.len())).unwrap_or(after);
        let label = self
            .spans
            .iter()
            .find(|it| it.is_primary)
            .and_then(|it| it.label.as_deref());
        let brief = format!(
            "Line {line}: {}\n{line:5} | {before}{after}\n      | {}{} {}",
            self.message,
            " ".repeat(before.chars().count()),
            "^".repeat(marked.chars().count().max(1)),
            label.unwrap_or_default()
        );
        // Only rustc's further marks show which bracket is at fault.
        if self.message.contains("delimiter") {
            return CompileError {
                line: Some(line),
                ..without_colour(&self.rendered()).into()
            };
        }
        CompileError {
            line: Some(line),
            brief: printable(&abridged(
                &brief.replace("candle_core::Tensor", "Tensor"),
                8,
            )),
            full: self.rendered(),
        }
    }
}

pub fn render<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let shown = diagnostics.into_iter().take(MOST_SHOWN);
    Vec::from_iter(shown.map(Diagnostic::rendered)).join("\n\n")
}
