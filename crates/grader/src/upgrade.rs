//! Opens a folder that version 0.1.0 wrote, whose only record is `grades.json` and `sources/`.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use course::Course;
use plumbing::files;
use serde::Deserialize;

use crate::{
    history::{History, Previous},
    intake::{Export, File, Found, Label, Platform, Stamp, Texts, Upload, is_code, zip_stem},
    points::Points,
    secret::sha256,
    settings::{Settings, Task},
};

#[derive(Deserialize)]
pub struct OldBook {
    title: String,
    students: Vec<OldStudent>,
}

#[derive(Deserialize)]
struct OldStudent {
    student: String,
    name: String,
    platform: Platform,
    late: bool,
    total: Option<Points>,
    feedback: String,
    notes: Vec<String>,
    lessons: Vec<OldLesson>,
}

#[derive(Deserialize)]
struct OldLesson {
    id: String,
    max: Points,
    reason: Option<String>,
    file: Option<String>,
}

impl OldBook {
    /// The last run's gradebook, if version 0.1.0 wrote it.
    pub fn of(previous: &Previous) -> Result<Option<Self>> {
        let is_old = previous
            .students()
            .first()
            .is_some_and(|first| first.get("marks").is_none());
        let book = is_old.then(|| Self::deserialize(&previous.0)).transpose();
        book.context("could not understand grades.json")
    }

    pub fn settle<'a>(&self, course: &'a Course, settings: &mut Settings<'a>) -> Result<()> {
        let task = |old: &OldLesson| {
            Ok(Task {
                lesson: course.lesson(&old.id)?,
                max: old.max,
            })
        };
        settings.tasks = self.students[0]
            .lessons
            .iter()
            .map(task)
            .collect::<Result<_>>()?;
        settings.title.clone_from(&self.title);
        Ok(())
    }

    /// Its totals may be on the platform by now.
    pub fn remember(&self, history: &mut History) {
        for old in &self.students {
            history
                .exported
                .entry(old.student.clone())
                .or_default()
                .totals
                .extend(old.total);
        }
    }

    /// What it graded, as an export.
    pub fn export(&self, course: &Course, folder: &Path) -> Result<(Export, Texts)> {
        let (mut export, mut texts) = (Export::default(), Texts::new());
        for old in &self.students {
            export
                .uploads
                .extend(old.uploads(course, folder, &mut texts)?);
        }
        Ok((export, texts))
    }
}

impl OldStudent {
    fn uploads(&self, course: &Course, folder: &Path, texts: &mut Texts) -> Result<Vec<Upload>> {
        let stem = Path::new(&self.feedback).file_stem().unwrap_or_default();
        // A file's path starts with its upload's name, which has the attempt's number or time.
        let mut uploads: BTreeMap<&str, Upload> = BTreeMap::new();
        let mut unreadable = Vec::new();
        for lesson in &self.lessons {
            let file = |path: &str, sha256, is_code| File {
                lesson: Some(lesson.id.clone()),
                path: path.into(),
                copy: 0,
                is_code,
                sha256,
            };
            let Some(path) = &lesson.file else {
                unreadable.extend(
                    lesson
                        .reason
                        .clone()
                        .map(|reason| file(&lesson.id, Err(reason), false)),
                );
                continue;
            };
            let source = folder
                .join("sources")
                .join(stem)
                .join(format!("{}.rs", lesson.id));
            let kept = match source.exists() {
                true => {
                    let text = files::read_text(&source)?;
                    let is_code = is_code(&text, course.lesson(&lesson.id)?, true);
                    let hash = sha256(&text);
                    texts.insert(hash.clone(), text);
                    file(path, Ok(hash), is_code)
                }
                false => {
                    let reason =
                        format!("`{path}` is no longer in sources/: give its export again");
                    file(path, Err(reason), false)
                }
            };
            let (name, inside) = path.split_once('/').unwrap_or((path, ""));
            let upload = uploads.entry(name).or_default();
            upload.name = name.into();
            upload.is_folder = !inside.is_empty() && zip_stem(name).is_none();
            upload.found.files.push(kept);
        }
        let mut uploads: Vec<Upload> = uploads.into_values().collect();
        if uploads.is_empty() {
            let id = self.student.split('/').next().unwrap_or_default();
            let label = Label::new(self.platform, id, &self.name);
            uploads.push(Upload {
                name: self.student.clone(),
                label: Some(label),
                ..Upload::default()
            });
        }
        for upload in &mut uploads {
            upload.receipt = (self.platform == Platform::Blackboard)
                .then(|| format!("Name: {} ({})", self.name, self.student));
            upload.stamp = self.late.then_some(Stamp {
                time: None,
                late: true,
            });
        }
        if let Some(Upload {
            found: Found { files, notes, .. },
            ..
        }) = uploads.last_mut()
        {
            files.extend(unreadable);
            notes.clone_from(&self.notes);
        }
        Ok(uploads)
    }
}
