//! Picks the file that counts for each lesson, and says what was left aside.

use std::{cmp::Reverse, path::Path};

use anyhow::Result;
use checker::Lesson;

use super::{
    Platform, Submission,
    search::{Candidate, Search},
    tree::Refusal,
};
use crate::text::some_of;

const OTHER_ARCHIVES: [&str; 6] = [".7z", ".gz", ".rar", ".tar", ".tgz", ".xz"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Where in the export it was found.
    pub path: String,
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Handed {
    In(Answer),
    Missing,
    Unreadable(String),
}

pub struct Work {
    /// One for each lesson that is graded.
    pub lessons: Vec<Handed>,
    pub notes: Vec<String>,
}

impl Submission {
    /// Reads the files for the `graded` lessons, among the course's `lessons`. An error is ours.
    pub fn read(&self, graded: &[&Lesson], lessons: &[Lesson], scratch: &Path) -> Result<Work> {
        let mut search = Search::new(lessons, scratch);
        let mut notes = self.notes.clone();
        let mut uploads: Vec<_> = self.uploads.iter().collect();
        uploads.sort_by_key(|(label, _)| Reverse(label.attempt));
        for (label, node) in uploads {
            let found_before = search.candidates.len();
            let Err(error) = search.upload(node, &label.file, label.attempt) else {
                continue;
            };
            let Refusal(reason) = error.downcast()?;
            search.candidates.truncate(found_before);
            if search
                .candidates
                .iter()
                .all(|found| found.attempt <= label.attempt)
            {
                return Ok(Work {
                    lessons: vec![Handed::Unreadable(reason); graded.len()],
                    notes,
                });
            }
            notes.push(format!("an earlier attempt was not read: {reason}"));
        }

        let Search {
            candidates, others, ..
        } = search;
        let latest = candidates.iter().map(|found| found.attempt).max();
        let ends = |path: &str, endings: &[&str]| {
            endings.iter().any(|end| path.to_lowercase().ends_with(end))
        };
        let archive = others.iter().find(|path| ends(path, &OTHER_ARCHIVES));
        let mut handed = Vec::new();
        for lesson in graded {
            let Some(chosen) = choose(lesson, &candidates, &mut notes)? else {
                handed.push(match archive {
                    Some(path) => {
                        Handed::Unreadable(format!("`{path}` was not opened: only zips are"))
                    }
                    None => Handed::Missing,
                });
                continue;
            };
            // Canvas numbers files, and not attempts.
            if self.platform != Platform::Canvas && Some(chosen.attempt) != latest {
                notes.push(format!(
                    "{}: not in the latest attempt, so graded from `{}`",
                    lesson.id, chosen.path
                ));
            }
            handed.push(match chosen.text.clone() {
                Ok(source) => Handed::In(Answer {
                    path: chosen.path.clone(),
                    source,
                }),
                Err(reason) => Handed::Unreadable(reason),
            });
        }

        // Any file could be a missing lesson. With none missing, only code is worth a remark.
        let is_code =
            |path: &&String| ends(path, &[".rs", ".rs.txt"]) || ends(path, &OTHER_ARCHIVES);
        let (mut unused, rest): (Vec<_>, Vec<_>) = others.iter().partition(is_code);
        if handed.contains(&Handed::Missing) {
            unused.extend(rest);
        }
        if !unused.is_empty() {
            notes.push(format!(
                "not a lesson file, so not graded: {}",
                some_of(&unused)
            ));
        }
        Ok(Work {
            lessons: handed,
            notes,
        })
    }
}

fn choose<'a>(
    lesson: &Lesson,
    candidates: &'a [Candidate<'a>],
    notes: &mut Vec<String>,
) -> Result<Option<&'a Candidate<'a>>> {
    let starter = lesson.starter()?;
    let files = || {
        candidates
            .iter()
            .filter(|found| found.lesson.id == lesson.id)
    };
    let rank = |found: &&'a Candidate| {
        let is_worked_on = found.text.as_ref().is_ok_and(|text| *text != starter);
        let in_its_place = found.path.contains("/exercises/");
        let depth = found.path.split('/').count();
        (
            found.attempt,
            is_worked_on,
            found.copy,
            in_its_place,
            Reverse((depth, &found.path)),
        )
    };
    let Some(chosen) = files().max_by_key(rank) else {
        return Ok(None);
    };
    let differing = files().filter(|found| found.text != chosen.text);
    let (rivals, earlier): (Vec<_>, Vec<_>) =
        differing.partition(|found| found.attempt == chosen.attempt);
    for (files, remark) in [
        (rivals, "ambiguous"),
        (earlier, "the latest attempt counts"),
    ] {
        if !files.is_empty() {
            let paths: Vec<_> = files.iter().map(|found| &found.path).collect();
            notes.push(format!(
                "{}: {remark}: graded `{}`, and not {}",
                lesson.id,
                chosen.path,
                some_of(&paths)
            ));
        }
    }
    Ok(Some(chosen))
}
