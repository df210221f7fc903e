//! `feedback.zip`: the class's feedback, under the names that its platform takes in one upload.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufReader, Cursor, Write},
    path::Path,
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{
    intake::{Platform, Received, zip_stem},
    roster::Roster,
    spelling::words,
    students::Student,
    text::line,
};

pub const FILE: &str = "feedback.zip";

/// Where a student's feedback goes in the zip, and in what form.
pub struct Address {
    pub path: String,
    pub form: Form,
    /// Whether the platform shows it to a whole group.
    pub is_shared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Page,
    /// Canvas shows it under the name of the student's own file, so it has to be of that kind.
    Code,
    Zip,
}

impl Address {
    pub fn of(student: &Student, roster: Option<&Roster>) -> Option<Self> {
        let uploads = student.uploads().into_iter();
        let uploads: Vec<_> = uploads
            .filter(|received| received.label.platform == student.platform)
            .collect();
        let latest = uploads
            .iter()
            .max_by_key(|received| (received.label.attempt, received.export))?;
        let page = |path: String, is_shared| {
            Some(Self {
                path,
                form: Form::Page,
                is_shared,
            })
        };
        match student.platform {
            // Only the worksheet tells a participant's number from a group's.
            Platform::Moodle => {
                roster
                    .filter(|roster| roster.platform == Platform::Moodle)
                    .and(student.row)?;
                let name = line(&student.name).replace(['_', '/', '\\'], " ");
                page(
                    format!("{name}_{}_assignsubmission_file/feedback.html", student.id),
                    false,
                )
            }
            Platform::Brightspace => {
                let (name, file) = (&latest.upload.name, &latest.label.file);
                let folder = name.strip_suffix(&format!(" - {file}")).unwrap_or(name);
                let is_shared = student.group.is_some();
                let form = if is_shared { Form::Code } else { Form::Page };
                let file = if is_shared {
                    "feedback.txt"
                } else {
                    "feedback.html"
                };
                Some(Self {
                    path: format!("{folder}/{file}"),
                    form,
                    is_shared,
                })
            }
            Platform::Canvas => Self::on_canvas(&uploads, latest, student.group.is_some()),
            Platform::Blackboard | Platform::Folder => None,
        }
    }

    /// It has to name an attachment of the latest attempt.
    fn on_canvas(uploads: &[&Received], latest: &Received, is_shared: bool) -> Option<Self> {
        let is_current =
            |one: &&&Received| one.export == latest.export && one.label.id == latest.label.id;
        let form = |one: &Received| match one.label.file.to_lowercase() {
            file if zip_stem(&file).is_some() => Some(Form::Zip),
            file => [".rs", ".txt", ".md"]
                .iter()
                .any(|end| file.ends_with(end))
                .then_some(Form::Code),
        };
        let current = uploads
            .iter()
            .filter(is_current)
            .filter_map(|one| Some((&one.label, form(one)?)));
        let (label, form) =
            current.max_by_key(|(label, _)| (label.file.ends_with(".rs"), label.attempt))?;
        // Canvas takes the first numbers in the name for the ids.
        let name: String = words(&label.name)
            .concat()
            .chars()
            .filter(char::is_ascii_alphabetic)
            .collect();
        let name = if name.is_empty() { "student" } else { &name };
        let extension = if form == Form::Zip { "zip" } else { "rs" };
        let path = format!("{name}_{}_{}_feedback.{extension}", label.id, label.attempt);
        Some(Self {
            path,
            form,
            is_shared,
        })
    }
}

/// A zip that holds one file.
pub fn zipped(name: &str, content: &[u8]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, SimpleFileOptions::default())?;
    zip.write_all(content)?;
    Ok(zip.finish()?.into_inner())
}

/// Gathers the files from many threads, each compressed as a zip of its own.
pub struct Parcel {
    /// The last run's.
    old: Mutex<Option<ZipArchive<BufReader<File>>>>,
    files: Mutex<BTreeMap<String, Vec<u8>>>,
}

impl Parcel {
    pub fn new(old: &Path) -> Self {
        let old = File::open(old)
            .ok()
            .and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
        Self {
            old: Mutex::new(old),
            files: Mutex::default(),
        }
    }

    pub fn add(&self, path: &str, content: &[u8]) -> Result<()> {
        self.put(path, zipped(path, content)?);
        Ok(())
    }

    /// Takes the file over from the last run's zip, if that has it.
    pub fn keep(&self, path: &str) -> Option<()> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut old = self.old.lock().ok()?;
        let old = old.as_mut()?;
        zip.raw_copy_file(old.by_index_raw(old.index_for_name(path)?).ok()?)
            .ok()?;
        self.put(path, zip.finish().ok()?.into_inner());
        Some(())
    }

    fn put(&self, path: &str, packed: Vec<u8>) {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.insert(path.into(), packed);
    }

    /// `None` if nothing was added.
    pub fn finish(self) -> Result<Option<Vec<u8>>> {
        let files = self
            .files
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let (is_empty, mut zip) = (files.is_empty(), ZipWriter::new(Cursor::new(Vec::new())));
        for packed in files.into_values() {
            zip.raw_copy_file(ZipArchive::new(Cursor::new(packed))?.by_index_raw(0)?)?;
        }
        Ok(Some(zip.finish()?.into_inner()).filter(|_| !is_empty))
    }
}
