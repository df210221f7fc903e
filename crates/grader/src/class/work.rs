//! For each lesson, the files that can count, and notes on what was left aside.

use std::{cmp::Reverse, collections::BTreeMap};

use course::Lesson;

use super::attempts::Attempt;
use crate::{
    base::text::{ends_with, some_of},
    intake::{File, Recogniser, copy_number},
    record::Timing,
};

pub const OTHER_ARCHIVES: [&str; 6] = [".7z", ".gz", ".rar", ".tar", ".tgz", ".xz"];

/// A file that counts for its lesson if no other candidate earns more.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub path: &'a str,
    pub sha256: &'a str,
    pub timing: Timing,
    pub awaits_time: bool,
    pub has_work: bool,
    /// The other files with work for this lesson in the same attempt.
    pub rivals: Vec<&'a str>,
}

#[derive(Default)]
pub struct LessonWork<'a> {
    /// The latest work that was on time, and then the file of each later attempt.
    pub candidates: Vec<Candidate<'a>>,
    /// Why a file that may be for this lesson could not be read.
    pub unreadable: Option<String>,
}

#[derive(Default)]
pub struct Work<'a> {
    /// By the lesson's id.
    pub lessons: BTreeMap<String, LessonWork<'a>>,
    /// On what may be work and was not graded.
    pub notes: Vec<String>,
}

struct Found<'a> {
    file: &'a File,
    attempt: usize,
    is_named: bool,
    has_work: bool,
    copy: u32,
}

impl<'a> Work<'a> {
    /// `text` gives the text of the file with a hash.
    pub fn of<'t>(
        attempts: &[Attempt<'a>],
        lessons: &[&Lesson],
        recogniser: &Recogniser,
        text: impl Fn(&str) -> &'t str,
    ) -> Self {
        let mut by_lesson: BTreeMap<&str, Vec<Found>> = BTreeMap::new();
        let mut unused: Vec<&str> = Vec::new();
        for (attempt, own) in attempts.iter().enumerate() {
            for (name, file) in own.files() {
                let hash = file.sha256.as_deref().unwrap_or_default();
                match recogniser.recognise(name, hash, text(hash)) {
                    Some(it) => by_lesson.entry(&it.lesson.id).or_default().push(Found {
                        file,
                        attempt,
                        is_named: it.is_named,
                        has_work: it.has_work,
                        copy: copy_number(name),
                    }),
                    None if name.to_lowercase().contains("answers") => {}
                    None => unused.push(&file.path),
                }
            }
            let others = own.uploads.iter().flat_map(|it| &it.upload.others);
            unused.extend(others.map(String::as_str));
        }
        let uploads = || {
            attempts
                .iter()
                .flat_map(|it| &it.uploads)
                .map(|it| it.upload)
        };
        let archive = unused.iter().rfind(|it| ends_with(it, &OTHER_ARCHIVES));
        let mut unopened: Vec<String> = uploads().flat_map(|it| it.unopened.clone()).collect();
        unopened.extend(archive.map(|path| format!("`{path}` was not opened: only zips are")));
        unopened.dedup();

        let mut work = Self::default();
        for lesson in lessons {
            let found = by_lesson.remove(&*lesson.id).unwrap_or_default();
            let reasons: Vec<String> = found
                .iter()
                .filter_map(|it| it.file.sha256.clone().err())
                .collect();
            let candidates = candidates(&lesson.id, &found, attempts);
            let unreadable = reasons.last().or(unopened.last()).cloned();
            if !candidates.is_empty() {
                work.notes.extend(
                    reasons
                        .iter()
                        .chain(&unopened)
                        .map(|it| format!("not read: {it}")),
                );
            }
            work.lessons.insert(
                lesson.id.clone(),
                LessonWork {
                    candidates,
                    unreadable,
                },
            );
        }
        work.note_unused(unused);
        work.notes.extend(
            uploads()
                .flat_map(|it| &it.inherited)
                .flat_map(|it| it.notes.clone()),
        );
        work.notes.sort();
        work.notes.dedup();
        work
    }

    /// Any file could be a missing lesson. With none missing, only code is worth a remark.
    fn note_unused(&mut self, mut unused: Vec<&str>) {
        let lessons = || self.lessons.values();
        let lacks_one = lessons().any(|it| it.candidates.is_empty() && it.unreadable.is_none());
        let left_undone = lessons().any(|it| it.candidates.iter().all(|file| !file.has_work));
        let is_likely = |path: &str| {
            let file = path.rsplit('/').next().unwrap_or_default().to_lowercase();
            let names_a_lesson = self.lessons.keys().any(|id| file.contains(id));
            ends_with(&file, &[".rs", ".rs.txt"])
                || names_a_lesson && !ends_with(&file, &[".md", ".png", ".svg"])
                || left_undone && path.ends_with('/')
        };
        unused.retain(|path| lacks_one || is_likely(path));
        unused.sort_by_key(|path| (!is_likely(path), *path));
        unused.dedup();
        if !unused.is_empty() {
            self.notes.push(format!(
                "not a lesson file, so not graded: {}",
                some_of(&unused)
            ));
        }
    }
}

/// Only work that is on time takes the place of earlier work. Anything after it has to earn more.
fn candidates<'a>(id: &str, found: &[Found<'a>], attempts: &[Attempt]) -> Vec<Candidate<'a>> {
    let rank = |it: &&Found<'a>| {
        let path = &it.file.path;
        let place = (
            path.contains("/exercises/"),
            Reverse(path.split('/').count()),
        );
        (
            it.has_work,
            it.is_named,
            place,
            it.copy,
            path.ends_with(&format!("{id}.rs")),
            Reverse((path.len(), path)),
        )
    };
    let readable: Vec<&Found> = found.iter().filter(|it| it.file.sha256.is_ok()).collect();
    let of_attempts = readable.chunk_by(|a, b| a.attempt == b.attempt);
    let best: Vec<&Found> = of_attempts
        .filter_map(|it| it.iter().copied().max_by_key(rank))
        .collect();
    // A file that is known only by its steps may be a draft, so it replaces no named one.
    let on_time = best
        .iter()
        .filter(|it| it.has_work && attempts[it.attempt].timing == Timing::OnTime);
    let start = on_time
        .max_by_key(|it| it.is_named)
        .map_or(0, |it| it.attempt);
    let mut candidates: Vec<Candidate> = Vec::new();
    for chosen in best.iter().filter(|it| it.attempt >= start) {
        let Ok(sha256) = &chosen.file.sha256 else {
            continue;
        };
        let is_same = |it: &&&Found| it.file.sha256 == chosen.file.sha256;
        let (timing, awaits_time) = Attempt::earliest(
            readable
                .iter()
                .filter(is_same)
                .map(|it| &attempts[it.attempt]),
        );
        let rivals = readable
            .iter()
            .filter(|it| it.attempt == chosen.attempt && it.has_work && !is_same(it));
        if candidates.iter().all(|known| known.sha256 != sha256) {
            candidates.push(Candidate {
                path: &chosen.file.path,
                sha256,
                timing,
                awaits_time,
                has_work: chosen.has_work,
                rivals: rivals.map(|it| &*it.file.path).collect(),
            });
        }
    }
    candidates
}
