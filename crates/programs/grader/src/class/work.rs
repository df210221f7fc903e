//! For each lesson, the files that can count, and notes on what was left aside.

use std::{cmp::Reverse, collections::BTreeMap};

use super::attempts::{Attempt, earliest};
use crate::{
    base::text::{ends_with, some_of},
    intake::{Recogniser, Texts, copy_number},
    record::{Task, Timing},
};

pub const OTHER_ARCHIVES: [&str; 6] = [".7z", ".gz", ".rar", ".tar", ".tgz", ".xz"];

/// A file that counts for its lesson if no other candidate earns more.
#[derive(Clone, Default)]
pub struct Candidate<'a> {
    pub path: &'a str,
    pub sha256: &'a str,
    pub timing: Timing,
    /// Whether at least one step is written.
    pub has_work: bool,
    /// The other files with work for this lesson in the same attempt.
    pub rivals: Vec<&'a str>,
    /// A file for this lesson in the same attempt that has no step written.
    pub unwritten: Option<&'a str>,
    attempt: usize,
    is_named: bool,
    name_length: usize,
    copy: u32,
    order: u64,
}

#[derive(Default)]
pub struct LessonWork<'a> {
    /// The latest work that was on time, and then the file of each later attempt.
    pub candidates: Vec<Candidate<'a>>,
    /// Why each file that may be for this lesson could not be read.
    pub unread: Vec<String>,
}

#[derive(Default)]
pub struct Work<'a> {
    /// By the lesson's id.
    pub lessons: BTreeMap<String, LessonWork<'a>>,
    /// On what may be work and was not graded.
    pub notes: Vec<String>,
}

impl<'a> Work<'a> {
    pub fn of(attempts: &[Attempt<'a>], tasks: &[Task], known: &Recogniser, texts: &Texts) -> Self {
        let (mut work, mut unused, mut unopened) = (Self::default(), Vec::new(), Vec::new());
        let mut found: BTreeMap<&str, LessonWork> = BTreeMap::new();
        let numbered = attempts.iter().enumerate();
        let uploads = numbered.flat_map(|(i, it)| it.uploads.iter().map(move |it| (i, it)));
        for (attempt, received) in uploads {
            for (name, file) in received.files() {
                let sha256 = file.sha256.as_deref().unwrap_or_default();
                let Some(recognised) = known.recognise(name, sha256, texts) else {
                    unused.extend((!name.to_lowercase().contains("answers")).then_some(&file.path));
                    continue;
                };
                let lesson = found.entry(&recognised.lesson.id).or_default();
                lesson.unread.extend(file.sha256.clone().err());
                lesson
                    .candidates
                    .extend(file.sha256.is_ok().then(|| Candidate {
                        path: &file.path,
                        sha256,
                        has_work: recognised.has_work,
                        attempt,
                        is_named: recognised.is_named,
                        name_length: name.len(),
                        copy: copy_number(name),
                        order: received.label.order,
                        ..Candidate::default()
                    }));
            }
            let upload = received.upload;
            unused.extend(&upload.others);
            unopened.extend(upload.unopened.clone());
            work.notes
                .extend(upload.inherited.iter().flat_map(|it| it.notes.clone()));
        }
        let archives = unused.iter().filter(|it| ends_with(it, &OTHER_ARCHIVES));
        unopened.extend(archives.map(|path| format!("`{path}` was not opened: only zips are")));
        for id in tasks.iter().map(|task| &task.lesson.id) {
            let mut lesson = found.remove(&**id).unwrap_or_default();
            lesson.candidates = choose(id, &lesson.candidates, attempts);
            lesson.unread.splice(..0, unopened.clone());
            let told = lesson.unread.iter().map(|why| format!("not read: {why}"));
            work.notes
                .extend(told.filter(|_| !lesson.candidates.is_empty()));
            work.lessons.insert(id.clone(), lesson);
        }
        work.note_unused(unused);
        work.notes.sort();
        work.notes.dedup();
        work
    }

    /// Any file could be a missing lesson. With none missing, only code is worth a remark.
    fn note_unused(&mut self, mut unused: Vec<&String>) {
        let lessons = || self.lessons.values();
        let lacks_one = lessons().any(|it| it.candidates.is_empty() && it.unread.is_empty());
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
        let note = format!("not a lesson file, so not graded: {}", some_of(&unused));
        self.notes.extend((!unused.is_empty()).then_some(note));
    }
}

/// Only work that is on time takes the place of earlier work. Anything after it has to earn more.
fn choose<'a>(id: &str, files: &[Candidate<'a>], attempts: &[Attempt]) -> Vec<Candidate<'a>> {
    let rank = |it: &&Candidate<'a>| {
        let (path, depth) = (it.path, it.path.split('/').count());
        let place = (path.contains("/exercises/"), Reverse(depth));
        let name = (path.ends_with(&format!("{id}.rs")), Reverse(it.name_length));
        let last = (it.order, Reverse((path.len(), path)));
        (it.has_work, it.is_named, place, it.copy, name, last)
    };
    let by_attempt = files.chunk_by(|a, b| a.attempt == b.attempt);
    let best = by_attempt.filter_map(|files| files.iter().max_by_key(rank));
    // A file that is known only by its steps may be a draft, so it replaces no named one.
    let replaces = |it: &&Candidate| it.has_work && attempts[it.attempt].timing == Timing::OnTime;
    let start = best.clone().filter(replaces).max_by_key(|it| it.is_named);
    let mut chosen: Vec<Candidate> = Vec::new();
    for mut file in best.cloned() {
        let is_new = chosen.iter().all(|known| known.sha256 != file.sha256);
        if is_new && start.is_none_or(|start| start.attempt <= file.attempt) {
            let mut having = Vec::new();
            for other in files {
                if other.sha256 == file.sha256 {
                    having.push(&attempts[other.attempt]);
                } else if other.attempt == file.attempt && other.has_work {
                    file.rivals.push(other.path);
                } else if other.attempt == file.attempt && file.has_work {
                    file.unwritten = Some(other.path);
                }
            }
            file.timing = earliest(&having);
            chosen.push(file);
        }
    }
    chosen
}
