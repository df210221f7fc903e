//! `record/`: the facts of an assignment, in the order in which the grader learnt them.
//!
//! Each file, from `0001.json` on, is written once and flushed to the disk before it gets its name.
//! It holds some facts, and the texts that they are the first to mention.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Write,
    mem,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use plumbing::files;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::memory::Memory;
use crate::{
    base::{hash::sha256, points::Points, table::ByteOrderMark},
    intake::{Export, Texts},
};

const FOLDER: &str = "record";
/// Versions 1 and 2 had no such log, and `migrate` reads their folders.
const FORMAT_VERSION: u64 = 3;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// The instructor gave an export. The text with this hash lists its files.
    Export { path: String, sha256: String },
    /// The instructor gave a roster.
    Roster {
        path: String,
        sha256: String,
        mark: ByteOrderMark,
    },
    /// The export, roster or upload with this hash no longer counts.
    Withdrawn(String),
    /// It counts again.
    Restored(String),
    /// An import file was published, and had these new values for these students.
    Sent(BTreeMap<String, Sent>),
    /// Version 2 had last seen these grades on the platform, and had not sent them. It kept no
    /// order of its rosters, so this takes the place of what the rosters before it show.
    Inherited(BTreeMap<String, Points>),
    /// A gradebook was written, which differed from the one before it in this way.
    Graded(Memory),
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    /// In the platform's units.
    pub grade: Option<Points>,
    pub comment: String,
}

#[derive(Deserialize)]
struct Entry {
    format_version: u64,
    facts: Vec<Fact>,
    texts: Texts,
}

/// What is added stays in memory until a [`Writer`] saves it.
#[derive(Default)]
pub struct Record {
    pub facts: Vec<Fact>,
    /// Every hash that a fact mentions has its text here.
    pub texts: Texts,
    unsaved_texts: Vec<String>,
    saved_facts: usize,
    saved_files: usize,
}

fn file_path(assignment: &Path, number: usize) -> PathBuf {
    assignment.join(format!("{FOLDER}/{number:04}.json"))
}

impl Record {
    pub fn open(assignment: &Path) -> Result<Self> {
        let (mut record, paths) = (Self::default(), files::below(&assignment.join(FOLDER))?);
        let number = |path: &PathBuf| {
            let number = path.file_stem()?.to_str()?.parse().ok()?;
            (*path == file_path(assignment, number)).then_some(number)
        };
        record.saved_files = paths.iter().filter_map(number).max().unwrap_or(0);
        for path in (1..=record.saved_files).map(|number| file_path(assignment, number)) {
            let shown = path.display();
            let damaged = || format!("{shown} is missing or damaged: restore it from a backup");
            let text = files::read_text(&path).with_context(damaged)?;
            let entry = serde_json::from_str::<Entry>(&text);
            let stated = || serde_json::from_str::<Value>(&text).ok()?["format_version"].as_u64();
            let version = entry
                .as_ref()
                .map_or_else(|_| stated(), |it| Some(it.format_version));
            let too_new = "was written by a later version of the course: update this one";
            ensure!(version <= Some(FORMAT_VERSION), "{shown} {too_new}");
            let entry = entry.with_context(damaged)?;
            let is_whole = entry.texts.iter().all(|(hash, text)| sha256(text) == *hash);
            ensure!(is_whole, damaged());
            record.facts.extend(entry.facts);
            record.texts.extend(entry.texts);
        }
        record.saved_facts = record.facts.len();
        Ok(record)
    }

    pub fn text(&self, hash: &str) -> &str {
        self.texts.get(hash).map_or("", String::as_str)
    }

    /// Returns its hash.
    fn keep_text(&mut self, text: String) -> String {
        let hash = sha256(&text);
        if self.texts.insert(hash.clone(), text).is_none() {
            self.unsaved_texts.push(hash.clone());
        }
        hash
    }

    pub fn export(&self, hash: &str) -> Result<Export> {
        serde_json::from_str(self.text(hash)).context("an export in the record is damaged")
    }

    pub fn add_export(&mut self, path: String, export: &Export, texts: Texts) -> Result<()> {
        for text in texts.into_values() {
            self.keep_text(text);
        }
        let sha256 = self.keep_text(serde_json::to_string(export)?);
        self.facts.push(Fact::Export { path, sha256 });
        Ok(())
    }

    pub fn add_roster(&mut self, path: String, text: String, mark: ByteOrderMark) {
        let sha256 = self.keep_text(text);
        self.facts.push(Fact::Roster { path, sha256, mark });
    }

    pub fn has_roster(&self, text: &str) -> bool {
        self.texts.contains_key(&sha256(text))
    }

    pub fn writer<'a>(&'a self, assignment: &'a Path) -> Writer<'a> {
        let texts = self.unsaved_texts.iter().map(|it| (&**it, self.text(it)));
        Writer {
            assignment,
            files: self.saved_files,
            facts: &self.facts[self.saved_facts..],
            texts: texts.collect(),
        }
    }
}

/// Adds files to the record on the disk.
pub struct Writer<'a> {
    assignment: &'a Path,
    files: usize,
    facts: &'a [Fact],
    texts: BTreeMap<&'a str, &'a str>,
}

impl Writer<'_> {
    /// Writes what is not saved yet and `news` as one file, so that a crash leaves all of it or none.
    pub fn write(&mut self, news: Option<Fact>) -> Result<()> {
        let facts: Vec<&Fact> = mem::take(&mut self.facts).iter().chain(&news).collect();
        if facts.is_empty() {
            return Ok(());
        }
        let texts = mem::take(&mut self.texts);
        let entry = json!({"format_version": FORMAT_VERSION, "facts": facts, "texts": texts});
        self.files += 1;
        let path = file_path(self.assignment, self.files);
        write_durably(&path, &serde_json::to_vec(&entry)?)
    }
}

/// Writes a new file that only its owner can read, and that is whole or absent after a power cut.
pub fn write_durably(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().context("a file needs a folder")?;
    files::create_folder(folder)?;
    let write = || -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(content)?;
        file.as_file().sync_all()?;
        let mut draft = Some(file.into_temp_path());
        files::when_released(|| {
            let moved = draft.take().map_or(Ok(()), |it| it.persist_noclobber(path));
            moved.map_err(|failed| {
                draft = Some(failed.path);
                failed.error
            })
        })?;
        // The new name is flushed with its folder, on the systems that let a folder be opened.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    };
    write().with_context(|| format!("could not write {}", path.display()))
}
