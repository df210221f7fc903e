//! The code that is appended to an answer, to pass its steps to their probes.

use std::ops::Range;

use anyhow::Result;
use course::Lesson;
use record::{LAWS, MAIN};

use super::{
    diagnostic::Diagnostic,
    rustc::{Compiled, Profile, compile},
};
use crate::{harness::Harness, kit::Kit};

pub const NO_MAIN: &str = "#![no_main]";

/// The result of compiling one answer with an entry point.
pub struct Linked {
    pub compiled: Compiled,
    file: String,
    text: String,
    /// Where the answer is in `text`.
    answer: Range<usize>,
}

/// Makes a program that can run the functions in `entries`: steps, their [`LAWS`] or [`MAIN`].
pub fn link(
    harness: &Harness,
    lesson: &Lesson,
    (file, source): (&str, &str),
    entries: &[&str],
    profile: Profile,
) -> Result<Linked> {
    let table = probe_table(lesson, file, entries);
    let text = format!("{NO_MAIN}{source}\n{table}{}", entry_point("__ANSWER"));
    Ok(Linked {
        compiled: compile(harness, Some(lesson), &[(file, &text)], profile)?,
        file: file.into(),
        answer: NO_MAIN.len()..NO_MAIN.len() + source.len(),
        text,
    })
}

impl Linked {
    /// For each place that `diagnostic` points to, the main one first: its bytes in the answer, or
    /// `None` if it is in the appended code.
    pub fn places(&self, diagnostic: &Diagnostic) -> Vec<Option<Range<usize>>> {
        let Range { start, end } = self.answer;
        let in_answer = |place: Range<usize>| {
            let is_inside = (start..end).contains(&place.start);
            is_inside.then(|| place.start - start..place.end - start)
        };
        let places = diagnostic.places(&self.file).into_iter();
        places.map(in_answer).collect()
    }

    /// Whether an error is in the appended call of the function `name`.
    pub(crate) fn cannot_call(&self, name: &str) -> bool {
        let errors = self.compiled.errors.iter();
        let mut places = errors.filter_map(|error| error.places(&self.file).into_iter().next());
        places.any(|place| {
            let ours = self.text.get(self.answer.end..place.start);
            let line = ours.unwrap_or_default().rsplit('\n').next();
            line.is_some_and(|line| line.starts_with(&format!("({name:?},")))
        })
    }
}

/// Code that defines `__ANSWER`, the `probe::Answer` with these functions, one on each line.
pub fn probe_table(lesson: &Lesson, file: &str, entries: &[&str]) -> String {
    let module = lesson.module();
    let line = |&name: &&str| match name {
        MAIN => format!(
            "({MAIN:?}, |_| {{ ::std::process::Termination::report(self::main()); ::core::result::Result::Ok(()) }}),\n"
        ),
        _ if let Some(step) = name.strip_prefix(LAWS) => {
            format!("({name:?}, |_| ::lessons::{module}::{name}(self::{step})),\n")
        }
        _ => format!("({name:?}, |__probe| ::lessons::{module}::{name}(self::{name}, __probe)),\n"),
    };
    let (prelude, lines) = (Kit::prelude(), String::from_iter(entries.iter().map(line)));
    format!(
        "{prelude} use ::probe::fallback::*;\npub const __ANSWER: ::probe::Answer = ({file:?}, &[\n{lines}]);\n"
    )
}

/// The program's real `main`. `answers` are the paths of its `__ANSWER`s, with commas between.
pub fn entry_point(answers: &str) -> String {
    format!(
        "const _: () = {{ #[unsafe(export_name = \"main\")] extern \"C\" fn __entry() -> i32 {{ ::probe::serve(&[{answers}]) }} }};\n"
    )
}
