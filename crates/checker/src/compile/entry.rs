//! The code that is appended to an answer, to hand its steps to their probes.

use std::ops::Range;

use course::Lesson;
use record::MAIN;

use crate::Kit;

pub(super) const ENTRY: &str = "#[unsafe(export_name = \"main\")] extern \"C\" fn __entry() -> i32";
const NO_MAIN: &str = "#![no_main]";

/// An answer with an entry point. It keeps the answer's line numbers.
pub(crate) struct Wrapped {
    pub text: String,
    /// Where the answer is in `text`.
    answer: Range<usize>,
}

impl Wrapped {
    /// `names` are the steps that can be run, and perhaps [`MAIN`].
    pub fn new(kit: &Kit, lesson: &Lesson, file: &str, source: &str, names: &[&str]) -> Self {
        let (prelude, answer) = (prelude(kit), answer(lesson, file, names));
        Self {
            text: format!(
                "{NO_MAIN}{source}\n{prelude} const _: () = {{ {ENTRY} {{ ::probe::serve(&[{answer}]) }} }};\n"
            ),
            answer: NO_MAIN.len()..NO_MAIN.len() + source.len(),
        }
    }

    /// A byte of `text` as one of the answer, if it is one.
    pub fn in_answer(&self, byte: usize) -> Option<usize> {
        self.answer
            .contains(&byte)
            .then(|| byte - self.answer.start)
    }

    /// Whether this byte of `text` is in the call of the function `name`.
    pub fn in_call_of(&self, name: &str, byte: usize) -> bool {
        let ours = self.text.get(self.answer.end..byte).unwrap_or_default();
        let line = ours.rsplit('\n').next().unwrap_or_default();
        line.starts_with(&format!("({name:?},"))
    }
}

pub(super) fn prelude(kit: &Kit) -> String {
    kit.prelude() + " use ::probe::fallback::*;"
}

/// The `probe::Answer` with these functions, each on a line of its own.
pub(super) fn answer(lesson: &Lesson, file: &str, names: &[&str]) -> String {
    let module = lesson.module();
    let line = |&name: &&str| match name {
        MAIN => format!(
            "({MAIN:?}, |_| {{ ::std::process::Termination::report(self::main()); ::core::result::Result::Ok(()) }}),\n"
        ),
        _ => format!("({name:?}, |__probe| ::lessons::{module}::{name}(self::{name}, __probe)),\n"),
    };
    let lines: String = names.iter().map(line).collect();
    format!("({file:?}, &[\n{lines}])")
}
