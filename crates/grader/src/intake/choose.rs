//! Picks the file that counts for each lesson, and says what was left aside.

use std::{cmp::Reverse, path::Path};

use anyhow::Result;
use course::{Lesson, Part};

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
    /// Whether a note tells of more than a plain resubmission.
    pub is_doubtful: bool,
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
                    is_doubtful: true,
                });
            }
            notes.push(format!("an earlier attempt was not read: {reason}"));
        }

        let (mut handed, mut resubmitted) = (Vec::new(), Vec::new());
        let mut left_undone = false;
        for lesson in graded {
            let starter = lesson.read(Part::Starter)?;
            let chosen = self.choose(lesson, &starter, &search.candidates);
            left_undone |= chosen.is_some_and(|found| found.text.as_ref() == Ok(&starter));
            if let Some(reason) = self.obstacle(chosen, &search) {
                handed.push(Handed::Unreadable(reason));
                continue;
            }
            let Some(chosen) = chosen else {
                handed.push(Handed::Missing);
                continue;
            };
            let (rivals, earlier) = passed_over(chosen, &search.candidates);
            notes.extend(rivals);
            resubmitted.extend(earlier);
            let mut attempts = search.candidates.iter().map(|found| found.attempt);
            if attempts.any(|attempt| self.supersedes(attempt, chosen.attempt)) {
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
        for (_, reason) in &search.unopened {
            if !handed.contains(&Handed::Unreadable(reason.clone())) {
                notes.push(format!("not read: {reason}"));
            }
        }

        // Any file could be a missing lesson. With none missing, only code is worth a remark.
        let (mut unused, rest): (Vec<_>, Vec<_>) = (search.others.iter())
            .partition(|path| may_hold_code(path, graded) || left_undone && path.ends_with('/'));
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
            is_doubtful: !notes.is_empty(),
            notes: [notes, resubmitted].concat(),
        })
    }

    /// Canvas numbers files, and not attempts.
    fn supersedes(&self, attempt: u64, other: u64) -> bool {
        self.platform != Platform::Canvas && attempt > other
    }

    fn choose<'a>(
        &self,
        lesson: &Lesson,
        starter: &str,
        candidates: &'a [Candidate<'a>],
    ) -> Option<&'a Candidate<'a>> {
        let own_name = format!("{}.rs", lesson.id);
        let rank = |found: &&'a Candidate| {
            let is_starter = found.text.as_deref() == Ok(starter);
            let depth = found.path.split('/').count();
            // A zip of one lesson's workspace brings the other lessons' starters along.
            let came_along = self.platform == Platform::Canvas && is_starter && depth > 1;
            (
                !came_along,
                found.attempt,
                found.text.is_ok() && !is_starter,
                found.path.contains("/exercises/"),
                Reverse(depth),
                found.copy,
                found.path.ends_with(&own_name),
                Reverse((found.path.len(), &found.path)),
            )
        };
        let files = candidates
            .iter()
            .filter(|found| found.lesson.id == lesson.id);
        files.max_by_key(rank)
    }

    /// Why the file that should count may be in an archive that was not opened.
    fn obstacle(&self, chosen: Option<&Candidate>, search: &Search) -> Option<String> {
        let could_count = |attempt| match chosen {
            Some(chosen) => self.supersedes(attempt, chosen.attempt),
            None => {
                !(search.candidates.iter()).any(|found| self.supersedes(found.attempt, attempt))
            }
        };
        let damaged = search
            .unopened
            .iter()
            .find(|(attempt, _)| could_count(*attempt));
        damaged.map(|(_, reason)| reason.clone()).or_else(|| {
            let path = search
                .others
                .iter()
                .find(|path| ends(path, &OTHER_ARCHIVES))?;
            chosen
                .is_none()
                .then(|| format!("`{path}` was not opened: only zips are"))
        })
    }
}

fn ends(path: &str, endings: &[&str]) -> bool {
    endings.iter().any(|end| path.to_lowercase().ends_with(end))
}

/// Such as `helpers.rs`, `02_fit_cubic.rtf` or `work.rar`.
fn may_hold_code(path: &str, graded: &[&Lesson]) -> bool {
    let file = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let names_a_lesson = graded.iter().any(|lesson| file.contains(&lesson.id));
    ends(&file, &[".rs", ".rs.txt"])
        || ends(&file, &OTHER_ARCHIVES)
        || names_a_lesson && !ends(&file, &[".md", ".png", ".svg"])
}

/// Notes on the lesson's other files: those that could as well have counted, and the earlier ones.
fn passed_over(chosen: &Candidate, candidates: &[Candidate]) -> (Option<String>, Option<String>) {
    let id = &chosen.lesson.id;
    let (earlier, rivals) = (candidates.iter())
        .filter(|found| found.lesson.id == *id && found.text != chosen.text)
        .partition(|found| found.attempt < chosen.attempt);
    let note = |files: Vec<&Candidate>, remark: &str| {
        let paths: Vec<_> = files.iter().map(|found| &found.path).collect();
        (!paths.is_empty()).then(|| {
            format!(
                "{id}: {remark}: graded `{}`, and not {}",
                chosen.path,
                some_of(&paths)
            )
        })
    };
    (
        note(rivals, "ambiguous"),
        note(earlier, "the latest attempt counts"),
    )
}
