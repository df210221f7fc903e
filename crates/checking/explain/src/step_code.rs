//! The part of an answer that is edited or traced.

use std::ops::{Range, RangeInclusive};

use course::Lesson;
use record::MAIN;
use sandbox::Cancel;
use source::{Outline, Tree, line_at};

/// One step of an answer, with the helpers that it calls.
pub struct StepCode<'a> {
    pub(crate) lesson: &'a Lesson,
    /// The steps that can be run.
    pub(crate) steps: Vec<&'a str>,
    /// Its source has the answer's line numbers, but not the functions that the step does not need.
    pub tree: Tree,
    /// The step's lines, and then each helper's.
    pub(crate) lines: Vec<RangeInclusive<usize>>,
}

impl<'a> StepCode<'a> {
    /// `None` if the source does not parse or is too large, or if `cancel` is set.
    pub fn new(lesson: &'a Lesson, step: &'a str, source: &str, cancel: &Cancel) -> Option<Self> {
        cancel.check().ok()?;
        let outline = Outline::of(source);
        let is_helper = |name: &str| !lesson.has_step(name);
        let mut functions = vec![step.to_owned()];
        functions.extend(
            outline
                .reached_from(step, is_helper)
                .into_iter()
                .filter(|it| is_helper(it)),
        );
        let text = outline.with_only(source, &functions[..1]);
        let lines = |bytes: Range<usize>| line_at(source, bytes.start)..=line_at(source, bytes.end);
        let places = functions.iter().filter_map(|name| outline.bytes_of(name));
        Some(Self {
            lesson,
            steps: vec![step],
            lines: places.map(lines).collect(),
            tree: Tree::of(&text, &functions, &|| cancel.is_set())?,
        })
    }

    /// All of an answer's steps, with nothing left out.
    pub fn whole(lesson: &'a Lesson, source: &str) -> Option<Self> {
        let names = Outline::of(source).functions.into_iter().map(|it| it.name);
        let names: Vec<String> = names.filter(|name| name != MAIN).collect();
        Some(Self {
            lesson,
            steps: lesson.steps.iter().map(|step| step.name.as_str()).collect(),
            tree: Tree::of(source, &names, &|| false)?,
            lines: Vec::new(),
        })
    }
}
