//! Finds a student's answer to each written question.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use super::{
    attempts::{Attempt, earliest},
    work::OTHER_ARCHIVES,
};
use crate::{
    base::text::ends_with,
    intake::{copy_number, is_answers},
    record::{Facts, Timing, answers_in},
};

const DOCUMENTS: [&str; 12] = [
    ".doc", ".docx", ".htm", ".html", ".ipynb", ".odt", ".pages", ".pdf", ".rtf", ".tex", ".txt",
    ".typ",
];
/// A workspace has such files of its own.
const NOTES_AND_PHOTOS: [&str; 6] = [".md", ".heic", ".jpeg", ".jpg", ".png", ".webp"];

#[derive(Default, Serialize)]
pub struct WrittenAnswer {
    pub text: String,
    #[serde(skip)]
    pub timing: Timing,
    /// A later version, which does not count because it would cost more in penalties.
    pub late_version: Option<String>,
}

#[derive(Default)]
pub struct Written {
    /// By the question's id.
    pub answers: BTreeMap<String, WrittenAnswer>,
    /// What may hold answers, in a form that is not read.
    pub documents: Vec<String>,
    pub note: Option<String>,
}

impl Written {
    pub fn of(attempts: &[Attempt], facts: &Facts) -> Self {
        let (mut written, mut files, settings) = (Self::default(), Vec::new(), facts.settings);
        for (place, attempt) in attempts.iter().enumerate() {
            for received in &attempt.uploads {
                let (upload, documents) = (received.upload, &mut written.documents);
                documents.extend(upload.others.iter().filter(|it| is_document(it)).cloned());
                documents.extend((!upload.unopened.is_empty()).then(|| upload.name.clone()));
                let own = received.files().filter(|it| is_answers(it.0));
                files.extend(own.map(|(name, file)| (place, name, file)));
            }
        }
        let Some(wanted) = settings.answers_file() else {
            let why = "was not marked, since the assignment has no written questions";
            written.note = files.last().map(|it| format!("`{}` {why}", it.2.path));
            return written;
        };
        // A workspace also holds the answers to earlier assignments.
        let is_for_this = |name: &str| {
            let after = name.rsplit_once(wanted.trim_end_matches(".md"));
            after.is_some_and(|it| !it.1.starts_with(char::is_alphanumeric))
                || ends_with(name, &["answers.md", "answers.txt"])
        };
        files.sort_by_key(|&(place, name, _)| {
            Reverse((is_for_this(name), place, copy_number(name)))
        });
        let mut versions = Vec::new();
        for (i, (place, name, file)) in files.into_iter().enumerate() {
            let read = |hash: &String| answers_in(facts.record.text(hash), &settings.questions);
            match &file.sha256 {
                Ok(hash) if i == 0 || is_for_this(name) => versions.push((place, read(hash))),
                _ => written.documents.push(file.path.clone()),
            }
        }
        written.documents.sort();
        written.documents.dedup();

        for id in settings.questions.iter().map(|question| &question.id) {
            let timing = |text: &String| {
                let having = versions.iter().filter(|it| it.1[id] == *text);
                earliest(&having.map(|it| &attempts[it.0]).collect::<Vec<_>>())
            };
            // A marker gives one mark, so late work can only be harmless by not counting.
            let has_penalty = settings.penalty_per_day > 0.0;
            let days_charged = |text: &&String| timing(text).days() * u32::from(has_penalty);
            let texts = versions.iter().map(|(_, answers)| &answers[id]);
            let mut given = texts.filter(|text| !text.is_empty());
            let answer = given
                .clone()
                .min_by_key(days_charged)
                .map(|text| WrittenAnswer {
                    text: text.clone(),
                    timing: timing(text),
                    late_version: given.next().filter(|latest| *latest != text).cloned(),
                });
            written.answers.extend(answer.map(|it| (id.clone(), it)));
        }
        written
    }
}

fn is_document(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let is_in_course = path.contains("/exercises/") || path.contains("/docs/");
    let is_of_course = is_in_course || ends_with(path, &["readme.md", "changelog.md"]);
    file.contains("answer")
        || ends_with(path, &[&DOCUMENTS[..], &OTHER_ARCHIVES].concat())
        || ends_with(path, &NOTES_AND_PHOTOS) && !is_of_course
}
