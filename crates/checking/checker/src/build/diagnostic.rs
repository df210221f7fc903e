//! An error or a warning of rustc, from its JSON.

use std::ops::Range;

use plumbing::text::printable_in_colour;
use serde::Deserialize;

const MOST_SHOWN: usize = 10;

#[derive(Deserialize)]
pub struct Diagnostic {
    pub(crate) level: String,
    pub code: Option<Code>,
    pub rendered: String,
    pub spans: Vec<Span>,
}

#[derive(Deserialize)]
pub struct Code {
    pub code: String,
}

#[derive(Deserialize)]
pub struct Span {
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

pub fn render<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let shown = diagnostics.into_iter().take(MOST_SHOWN);
    let text = shown.flat_map(|diagnostic| diagnostic.rendered.chars().take(6000));
    printable_in_colour(text.collect::<String>().trim_end())
}
