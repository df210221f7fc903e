//! Tells which lesson a file answers, and whether it has any work in it.

use std::{cell::RefCell, collections::HashMap};

use anyhow::Result;
use course::{Lesson, Part};

use super::listing::Texts;
use crate::base::code::{Fingerprint, Item, items};

/// The steps of released starters that are handed out with a fault in place of a `todo!()`. Such a
/// step is still unwritten after the lesson's starter has changed. These are lesson 25's.
const RELEASED_STEPS_TO_MEND: [u64; 3] = [
    6478708977333862935,
    191494438603127294,
    16554293226893223767,
];

/// By name, each function of a file with its fingerprint, or `None` if it is a placeholder.
type Functions = HashMap<String, Option<Fingerprint>>;

pub struct Recogniser<'a> {
    /// Every lesson of the course, with the functions of its starter.
    lessons: Vec<(&'a Lesson, Functions)>,
    /// By the hash of the text, since most files come again in each export.
    seen: RefCell<HashMap<String, Functions>>,
}

#[derive(Clone, Copy)]
pub struct Recognised<'a> {
    pub lesson: &'a Lesson,
    /// Whether the file has the lesson's name.
    pub is_named: bool,
    /// Whether at least one step is written.
    pub has_work: bool,
}

impl<'a> Recogniser<'a> {
    pub fn new(lessons: &'a [Lesson]) -> Result<Self> {
        let with_starter =
            |lesson: &'a Lesson| Ok((lesson, functions(&lesson.read(Part::Starter)?)));
        let lessons = lessons.iter().map(with_starter).collect::<Result<_>>()?;
        Ok(Self {
            lessons,
            seen: RefCell::default(),
        })
    }

    /// `name` is the student's name for the file. If it cannot be read, it has no text under its hash.
    pub fn recognise(&self, name: &str, hash: &str, texts: &Texts) -> Option<Recognised<'a>> {
        let name = name.to_lowercase();
        let (mut seen, text) = (
            self.seen.borrow_mut(),
            texts.get(hash).map_or("", String::as_str),
        );
        let own = seen.entry(hash.into()).or_insert_with(|| functions(text));
        let share = |lesson: &Lesson| {
            let defined = lesson
                .steps
                .iter()
                .filter(|step| own.contains_key(&step.name));
            100 * defined.count() / lesson.steps.len().max(1)
        };
        let named = self.lessons.iter().filter(|it| has_name_of(&name, it.0));
        let named = named.max_by_key(|it| it.0.id.len());
        // A later lesson may contain an earlier one's functions, so of two that fit, the one is
        // taken whose starter has the most in common with the file.
        let fitting = self.lessons.iter().filter(|it| share(it.0) > 50);
        let in_common =
            |starter: &Functions| starter.keys().filter(|it| own.contains_key(*it)).count();
        let fitting = fitting.max_by_key(|it| (share(it.0), in_common(&it.1)));
        let (lesson, starter) = (named.filter(|it| share(it.0) > 50))
            .or(fitting)
            .or(named.filter(|_| name.contains(".rs")))?;
        let is_written = |name: &String| {
            let print = own.get(name).copied().flatten();
            print.is_some_and(|it| {
                starter.get(name) != Some(&print) && !RELEASED_STEPS_TO_MEND.contains(&it.0)
            })
        };
        Some(Recognised {
            lesson,
            is_named: has_name_of(&name, lesson),
            has_work: lesson.steps.iter().any(|step| is_written(&step.name)),
        })
    }
}

fn functions(text: &str) -> Functions {
    let items = items(text)
        .into_iter()
        .filter(|_| !text.starts_with("{\\rtf"));
    let function = |item: Item| {
        let name = item.function_name()?;
        Some((
            name.into(),
            (name != "main" && !item.is_placeholder()).then(|| item.fingerprint()),
        ))
    };
    items.filter_map(function).collect()
}

/// Whether the lower-case `file` has the lesson's name, with any additions.
fn has_name_of(file: &str, lesson: &Lesson) -> bool {
    let words = file.split(|c: char| !c.is_alphanumeric());
    let file: String = words
        .filter(|it| !it.is_empty())
        .flat_map(|it| ["_", it])
        .collect();
    let (number, name) = (lesson.number(), lesson.name());
    file.contains(name)
        && (file.starts_with(&format!("_{name}_"))
            || file.contains(&format!("_{}_", lesson.id))
            || file.contains(&format!("_{number}_{name}_")))
}

/// 2 for `02_fit_cubic (2).rs` and `02_fit_cubic-2.rs`, and 0 for a name with no such number.
pub fn copy_number(name: &str) -> u32 {
    let stem = name.trim_end_matches(|c: char| c.is_alphabetic() || ".)".contains(c));
    let number = stem.rsplit_once(['(', '-', ' ', '_']).map(|it| it.1);
    number.and_then(|it| it.parse().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use course::{Course, Side};

    use super::*;

    fn read(recogniser: &Recogniser, name: &str, text: &str) -> Option<(usize, bool)> {
        let found = recogniser.recognise(name, text, &[(text.into(), text.into())].into())?;
        Some((found.lesson.number(), found.has_work))
    }

    #[test]
    fn every_lesson_is_recognised_by_its_steps_under_any_name() {
        let course = Course::find().unwrap();
        let recogniser = Recogniser::new(&course.lessons).unwrap();
        for lesson in &course.lessons {
            let solution = lesson.read(Part::Answer(Side::Solutions)).unwrap();
            let starter = format!("Jane O'Neil\n{}", lesson.read(Part::Starter).unwrap());
            for name in ["main.rs", "lesson1.txt", &format!("{}.rs", lesson.id)] {
                assert_eq!(
                    read(&recogniser, name, &solution),
                    Some((lesson.number(), true))
                );
                assert_eq!(
                    read(&recogniser, name, &starter),
                    Some((lesson.number(), false))
                );
            }
        }
        let second = course
            .lesson("2")
            .unwrap()
            .read(Part::Answer(Side::Solutions))
            .unwrap();
        assert_eq!(
            read(&recogniser, "01_generate_data.rs", &second),
            Some((2, true))
        );
    }

    #[test]
    fn no_released_starter_counts_as_work() {
        let course = Course::find().unwrap();
        let mut recogniser = Recogniser::new(&course.lessons).unwrap();
        // As if every starter had been rewritten since.
        for (_, starter) in &mut recogniser.lessons {
            starter.values_mut().for_each(|print| *print = None);
        }
        for release in ["0037884", "aa2f640"] {
            for lesson in &course.lessons {
                let file = lesson.file(Side::Exercises);
                let shown = Command::new("git")
                    .args(["show", &format!("{release}:{file}")])
                    .output();
                // A shallow clone lacks the history, and the first release lacks some lessons.
                let Some(shown) = shown.ok().filter(|it| it.status.success()) else {
                    continue;
                };
                let starter = String::from_utf8(shown.stdout).unwrap();
                let found = read(&recogniser, "main.rs", &starter);
                assert_eq!(
                    found,
                    Some((lesson.number(), false)),
                    "{:?}",
                    functions(&starter)
                );
            }
        }
    }

    #[test]
    fn a_file_without_steps_is_known_by_its_name() {
        let course = Course::find().unwrap();
        let recogniser = Recogniser::new(&course.lessons).unwrap();
        for (file, copy) in [
            ("02_fit_cubic.rs", 0),
            ("02_fit_cubic (1).rs", 1),
            ("02_fit_cubic-12.rs", 12),
            ("02_Fit_Cubic.rs.txt", 0),
            ("02_fit_cubic.rs (2).txt", 2),
            ("Copy of 2-fit-cubic.RS", 0),
            ("fit_cubic.rs", 0),
            ("02_fit_cubic-5d2f9c1e-8a41-4c7b-9e0a-3b6f1d2c4e5a.rs", 0),
        ] {
            assert_eq!(read(&recogniser, file, ""), Some((2, false)), "{file}");
            assert_eq!(copy_number(file), copy, "{file}");
        }
        for file in ["l02_fit_cubic.rs", "02_fit_cubic notes.txt", "helpers.rs"] {
            assert_eq!(read(&recogniser, file, "fn mse() { 1 }"), None, "{file}");
        }
    }
}
