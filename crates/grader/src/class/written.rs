//! Finds a student's answer to each written question.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{attempts::Attempt, work::OTHER_ARCHIVES};
use crate::{
    base::text::ends_with,
    intake::copy_number,
    record::{Record, Settings, Timing, answers_in},
};

const DOCUMENTS: [&str; 12] = [
    ".doc", ".docx", ".htm", ".html", ".ipynb", ".odt", ".pages", ".pdf", ".rtf", ".tex", ".txt",
    ".typ",
];
/// A workspace has such files of its own.
const NOTES_AND_PHOTOS: [&str; 6] = [".md", ".heic", ".jpeg", ".jpg", ".png", ".webp"];

pub struct WrittenAnswer {
    pub text: String,
    pub timing: Timing,
    pub awaits_time: bool,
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
    pub fn of(attempts: &[Attempt], settings: &Settings, record: &Record) -> Self {
        let mut files = Vec::new();
        for (place, attempt) in attempts.iter().enumerate() {
            let is_answers = |name: &str| {
                name.to_lowercase().contains("answers") && ends_with(name, &[".md", ".txt"])
            };
            files.extend(
                attempt
                    .files()
                    .filter(|it| is_answers(it.0))
                    .map(|(name, file)| (place, name, file)),
            );
        }
        let Some(wanted) = settings.answers_file() else {
            let note = files.last().map(|it| {
                format!(
                    "`{}` was not marked, since the assignment has no written questions",
                    it.2.path
                )
            });
            return Self {
                note,
                ..Self::default()
            };
        };
        // A workspace also holds the answers to earlier assignments.
        let is_for_this = |name: &str| {
            let after = name.rsplit_once(wanted.trim_end_matches(".md"));
            after.is_some_and(|it| !it.1.starts_with(char::is_alphanumeric))
                || ends_with(name, &["answers.md", "answers.txt"])
        };
        files.sort_by_key(|&(place, name, file)| {
            Reverse((
                is_for_this(name),
                place,
                copy_number(name),
                Reverse(&file.path),
            ))
        });
        let (mut versions, mut documents) = (Vec::new(), documents(attempts));
        for (i, (place, name, file)) in files.into_iter().enumerate() {
            match file
                .sha256
                .as_ref()
                .ok()
                .filter(|_| i == 0 || is_for_this(name))
            {
                Some(hash) => versions.push((
                    &attempts[place],
                    answers_in(record.text(hash), &settings.questions),
                )),
                None => documents.push(file.path.clone()),
            }
        }
        documents.sort();
        documents.dedup();

        let answer_to = |id: &String| {
            let given = versions
                .iter()
                .map(|(_, answers)| &answers[id])
                .filter(|it| !it.is_empty());
            let timing = |text: &String| {
                Attempt::earliest(
                    versions
                        .iter()
                        .filter(|it| it.1[id] == *text)
                        .map(|it| it.0),
                )
            };
            // A marker gives one mark, so late work can only be harmless by not counting.
            let days_charged =
                |text: &&String| timing(text).0.days() * u32::from(settings.penalty_per_day > 0.0);
            let text = given.clone().min_by_key(days_charged)?;
            let late_version = given.take(1).find(|latest| *latest != text).cloned();
            let (timing, awaits_time) = timing(text);
            Some((
                id.clone(),
                WrittenAnswer {
                    text: text.clone(),
                    timing,
                    awaits_time,
                    late_version,
                },
            ))
        };
        let answers = settings
            .questions
            .iter()
            .filter_map(|it| answer_to(&it.id))
            .collect();
        Self {
            answers,
            documents,
            note: None,
        }
    }
}

fn documents(attempts: &[Attempt]) -> Vec<String> {
    let is_of_course = |path: &str| {
        path.contains("/exercises/")
            || path.contains("/docs/")
            || ends_with(path, &["readme.md", "changelog.md"])
    };
    let is_document = |path: &&String| {
        let file = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        file.contains("answer")
            || ends_with(path, &DOCUMENTS)
            || ends_with(path, &OTHER_ARCHIVES)
            || ends_with(path, &NOTES_AND_PHOTOS) && !is_of_course(path)
    };
    let uploads = attempts
        .iter()
        .flat_map(|it| &it.uploads)
        .map(|it| it.upload);
    let of_upload = uploads.flat_map(|upload| {
        let unopened = (!upload.unopened.is_empty()).then_some(&upload.name);
        upload.others.iter().filter(is_document).chain(unopened)
    });
    of_upload.cloned().collect()
}
