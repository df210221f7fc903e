//! Picks the file that counts for each lesson, and says what was left aside.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;
use course::{Lesson, Part};

use super::{
    File, Found, Received, Stamp,
    attempts::{Attempt, in_order},
};
use crate::{secret::sha256, text::some_of};

const OTHER_ARCHIVES: [&str; 6] = [".7z", ".gz", ".rar", ".tar", ".tgz", ".xz"];
const DOCUMENTS: [&str; 12] = [
    ".doc", ".docx", ".htm", ".html", ".ipynb", ".odt", ".pages", ".pdf", ".rtf", ".tex", ".txt",
    ".typ",
];
/// A workspace has such files of its own.
const NOTES_AND_PHOTOS: [&str; 6] = [".md", ".heic", ".jpeg", ".jpg", ".png", ".webp"];

/// What an assignment asks for.
pub struct Wanted {
    /// Each lesson's id, and the hash of its starter.
    starters: BTreeMap<String, String>,
    /// The name of the file of written answers, if there are questions.
    written: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Where in its export it was found.
    pub path: String,
    pub sha256: String,
    /// One for each attempt that had these very bytes.
    pub stamps: Vec<Stamp>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Handed {
    In(Answer),
    Missing,
    Unreadable(String),
    /// The grader could not read it, through no fault of the student's.
    Failed(String),
}

#[derive(Default)]
pub struct Work {
    /// By the lesson's id.
    pub lessons: BTreeMap<String, Handed>,
    /// The files of written answers: the one that counts, and then those that it replaced.
    pub written: Vec<Answer>,
    /// Files that may hold written answers, in a form that is not read.
    pub documents: Vec<String>,
    /// Whether a zip could not be opened.
    pub has_unopened: bool,
    pub notes: Vec<String>,
    /// Whether a note tells of more than a plain resubmission.
    pub is_doubtful: bool,
    /// Whether two different attempts have one time, as when a worksheet is older than its export.
    pub has_twin_times: bool,
}

impl Wanted {
    pub fn new(lessons: &[&Lesson], written: Option<String>) -> Result<Self> {
        let starter =
            |lesson: &&Lesson| Ok((lesson.id.clone(), sha256(lesson.read(Part::Starter)?)));
        let starters = lessons.iter().map(starter).collect::<Result<_>>()?;
        Ok(Self { starters, written })
    }

    pub fn is_starter(&self, file: &File) -> bool {
        let starter = file.lesson.as_ref().and_then(|id| self.starters.get(id));
        starter.is_some_and(|starter| file.sha256.as_ref() == Ok(starter))
    }

    pub fn work(&self, uploads: &[&Received]) -> Work {
        let attempts = in_order(uploads);
        let replaces = |attempt: &Attempt| !attempt.is_one_file && attempt.files().next().is_some();
        let latest = attempts.iter().rposition(replaces).unwrap_or(0);
        Choice {
            wanted: self,
            attempts,
            latest,
        }
        .work()
    }
}

impl Handed {
    pub fn answer(&self) -> Option<&Answer> {
        match self {
            Self::In(answer) => Some(answer),
            _ => None,
        }
    }
}

/// A file, and the number of its attempt.
type Candidate<'a> = (usize, &'a File);

struct Choice<'a> {
    wanted: &'a Wanted,
    attempts: Vec<Attempt<'a>>,
    /// The last attempt that takes the place of those before it.
    latest: usize,
}

impl<'a> Choice<'a> {
    fn work(&self) -> Work {
        let mut work = Work::default();
        if let Some(handed) = self.setback(&mut work.notes) {
            let ids = self.wanted.starters.keys();
            work.lessons = ids.map(|id| (id.clone(), handed.clone())).collect();
            work.is_doubtful = true;
            return work;
        }
        let (mut plain_notes, mut left_undone) = (Vec::new(), false);
        for id in self.wanted.starters.keys() {
            let chosen = self
                .candidates(Some(id))
                .max_by_key(|found| self.rank(id, *found));
            left_undone |= chosen.is_some_and(|(_, file)| self.wanted.is_starter(file));
            let handed = match (self.obstacle(chosen), chosen) {
                (Some(reason), _) => Handed::Unreadable(reason),
                (None, None) => Handed::Missing,
                (None, Some(chosen)) => {
                    self.note_passed_over(id, chosen, &mut work.notes, &mut plain_notes);
                    self.answer(chosen.1)
                        .map_or_else(Handed::Unreadable, Handed::In)
                }
            };
            work.lessons.insert(id.clone(), handed);
        }
        for reason in self.found().flat_map(|(_, found)| &found.unopened) {
            work.has_unopened = true;
            let told = Handed::Unreadable(reason.clone());
            if work.lessons.values().all(|handed| *handed != told) {
                work.notes.push(format!("not read: {reason}"));
            }
        }
        self.add_written(&mut work);
        self.note_unused(&mut work, left_undone);
        work.is_doubtful = !work.notes.is_empty();
        work.notes.extend(plain_notes);
        let time = |attempt: &Attempt| attempt.stamp.and_then(|stamp| stamp.time);
        work.has_twin_times = (self.attempts.last_chunk())
            .is_some_and(|[a, b]| time(a).is_some() && time(a) == time(b));
        work
    }

    fn found(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Found)> {
        let numbered = self.attempts.iter().enumerate();
        let all = numbered.flat_map(|(i, attempt)| attempt.found().map(move |found| (i, found)));
        all.collect::<Vec<_>>().into_iter()
    }

    fn files(&self) -> impl Iterator<Item = Candidate<'a>> {
        self.found()
            .flat_map(|(i, found)| found.files.iter().map(move |file| (i, file)))
    }

    /// The files for a lesson or, with none, the written answers.
    fn candidates(&self, lesson: Option<&str>) -> impl Iterator<Item = Candidate<'a>> {
        self.files()
            .filter(move |(_, file)| file.lesson.as_deref() == lesson)
    }

    fn supersedes(&self, attempt: usize, other: usize) -> bool {
        attempt > other && !self.attempts[attempt].is_one_file
    }

    fn is_current(&self, attempt: usize) -> bool {
        attempt >= self.latest
    }

    /// What every lesson comes to, if the latest attempt could not be searched.
    fn setback(&self, notes: &mut Vec<String>) -> Option<Handed> {
        for (attempt, found) in self.found().rev() {
            if let Some(error) = found.failure.as_ref().filter(|_| self.is_current(attempt)) {
                return Some(Handed::Failed(error.clone()));
            }
            if let Some(reason) = &found.refusal {
                if self.files().all(|(other, _)| other <= attempt) {
                    return Some(Handed::Unreadable(reason.clone()));
                }
                notes.push(format!("an earlier attempt was not read: {reason}"));
            }
            if self.is_current(attempt) {
                notes.extend(found.notes.iter().cloned());
            }
        }
        None
    }

    fn rank(&self, id: &str, (attempt, file): Candidate<'a>) -> impl Ord + use<'a> {
        let is_starter = self.wanted.is_starter(file);
        let depth = file.path.split('/').count();
        // A workspace brings the other lessons' starters along.
        let came_along = is_starter && depth > 1;
        (
            !came_along,
            file.is_code,
            attempt,
            file.sha256.is_ok() && !is_starter,
            file.path.contains("/exercises/"),
            Reverse(depth),
            file.copy,
            file.path.ends_with(&format!("{id}.rs")),
            Reverse((file.path.len(), &file.path)),
        )
    }

    fn answer(&self, chosen: &File) -> Result<Answer, String> {
        let same = self
            .files()
            .filter(|(_, file)| file.sha256 == chosen.sha256);
        Ok(Answer {
            path: chosen.path.clone(),
            sha256: chosen.sha256.clone()?,
            stamps: same
                .map(|(i, _)| self.attempts[i].stamp.unwrap_or_default())
                .collect(),
        })
    }

    /// Why the file that should count may be in an archive that was not opened.
    fn obstacle(&self, chosen: Option<Candidate>) -> Option<String> {
        let could_count = |attempt| match chosen {
            Some((chosen, _)) => self.supersedes(attempt, chosen),
            None => self.is_current(attempt),
        };
        let could_count = self
            .found()
            .rev()
            .filter(|(attempt, _)| could_count(*attempt));
        let mut damaged = could_count.flat_map(|(_, found)| &found.unopened);
        damaged.next().cloned().or_else(|| {
            let mut others = self.found().flat_map(|(_, found)| &found.others);
            let path = others.find(|path| ends(path, &OTHER_ARCHIVES))?;
            chosen
                .is_none()
                .then(|| format!("`{path}` was not opened: only zips are"))
        })
    }

    fn note_passed_over(
        &self,
        id: &str,
        (attempt, chosen): Candidate,
        doubts: &mut Vec<String>,
        plain: &mut Vec<String>,
    ) {
        let mut by_reason: BTreeMap<(bool, &str), Vec<&String>> = BTreeMap::new();
        let differing = self
            .candidates(Some(id))
            .filter(|(_, file)| file.sha256 != chosen.sha256);
        for (other, file) in differing {
            let reason = match () {
                () if other < attempt => (false, "the latest attempt counts"),
                () if chosen.is_code && !file.is_code => (true, "only code counts"),
                () if other > attempt => (true, "work counts over a starter"),
                () => (true, "ambiguous"),
            };
            let paths = by_reason.entry(reason).or_default();
            paths.extend((!paths.contains(&&file.path)).then_some(&file.path));
        }
        for ((is_doubt, reason), paths) in by_reason {
            let others = match paths == [&chosen.path] {
                true => "another upload of that name".into(),
                false => some_of(&paths),
            };
            let note = format!("{id}: {reason}: graded `{}`, and not {others}", chosen.path);
            if is_doubt { &mut *doubts } else { &mut *plain }.push(note);
        }
        if !self.is_current(attempt) {
            let path = &chosen.path;
            plain.push(format!(
                "{id}: not in the latest attempt, so graded from `{path}`"
            ));
        }
    }

    fn add_written(&self, work: &mut Work) {
        let Some(name) = &self.wanted.written else {
            work.notes
                .extend(self.candidates(None).last().map(|(_, File { path, .. })| {
                    format!(
                        "`{path}` was not marked, since the assignment has no written questions"
                    )
                }));
            return;
        };
        // A workspace also holds the answers to earlier assignments.
        let stem = name.trim_end_matches(".md");
        let rank = |(attempt, file): &Candidate<'a>| {
            let after = file.path.rsplit_once(stem).map(|(_, after)| after);
            let is_named = after.is_some_and(|after| !after.starts_with(char::is_alphanumeric));
            let is_plain = ends(&file.path, &["answers.md", "answers.txt"]);
            (
                is_named || is_plain,
                *attempt,
                file.copy,
                Reverse(&file.path),
            )
        };
        let mut ranked: Vec<_> = self.candidates(None).collect();
        ranked.sort_by_key(|candidate| Reverse(rank(candidate)));
        let ours = ranked.iter().filter(|candidate| rank(candidate).0).count();
        let read = ranked.iter().take(ours.max(1));
        work.written = read.map_while(|(_, file)| self.answer(file).ok()).collect();
        let others = self.found().flat_map(|(_, found)| &found.others);
        let is_of_course = |path: &str| {
            path.contains("/exercises/")
                || path.contains("/docs/")
                || ends(path, &["readme.md", "changelog.md"])
        };
        let is_document = |path: &&String| {
            let file = path.rsplit('/').next().unwrap_or_default().to_lowercase();
            file.contains("answer")
                || ends(path, &DOCUMENTS)
                || ends(path, &OTHER_ARCHIVES)
                || ends(path, &NOTES_AND_PHOTOS) && !is_of_course(path)
        };
        let unread = ranked[work.written.len()..]
            .iter()
            .map(|(_, file)| &file.path);
        work.documents = others.filter(is_document).chain(unread).cloned().collect();
        work.documents.sort();
        work.documents.dedup();
    }

    /// Any file could be a missing lesson. With none missing, only code is worth a remark.
    fn note_unused(&self, work: &mut Work, left_undone: bool) {
        let lacks_one = work
            .lessons
            .values()
            .any(|handed| *handed == Handed::Missing);
        let found = self
            .found()
            .filter(|(attempt, _)| lacks_one || self.is_current(*attempt));
        let mut unused: Vec<&String> = found.flat_map(|(_, found)| &found.others).collect();
        let is_likely = |path: &str| self.may_hold_code(path) || left_undone && path.ends_with('/');
        unused.retain(|path| lacks_one || is_likely(path));
        unused.sort_by_key(|path| (!is_likely(path), *path));
        unused.dedup();
        if !unused.is_empty() {
            work.notes.push(format!(
                "not a lesson file, so not graded: {}",
                some_of(&unused)
            ));
        }
    }

    /// Such as `helpers.rs`, `02_fit_cubic.rtf` or `work.rar`.
    fn may_hold_code(&self, path: &str) -> bool {
        let file = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        let names_a_lesson = self.wanted.starters.keys().any(|id| file.contains(id));
        ends(&file, &[".rs", ".rs.txt"])
            || ends(&file, &OTHER_ARCHIVES)
            || names_a_lesson && !ends(&file, &[".md", ".png", ".svg"])
    }
}

fn ends(path: &str, endings: &[&str]) -> bool {
    let path = path.to_lowercase();
    endings.iter().any(|end| path.ends_with(end))
}
