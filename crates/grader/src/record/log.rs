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

use super::memory::Memory;
use crate::{
    base::{hash::sha256, points::Points, table::ByteOrderMark},
    intake::{Export, Texts},
};

/// Versions 1 and 2 had no such log, and `migrate` reads their folders.
const FORMAT_VERSION: u32 = 3;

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
    /// The export, roster or upload with this hash no longer counts, or counts again.
    Withdrawal { sha256: String, is_withdrawn: bool },
    /// An import file was published, and had these new values for these students.
    Sent(BTreeMap<String, Sent>),
    /// Version 2 had last seen these grades on the platform, and had not sent them. It kept no
    /// order of its rosters, so this takes the place of what the rosters before it show.
    Inherited(BTreeMap<String, Points>),
    /// A gradebook was written, which differed from the one before it in this way.
    Graded(Memory),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    /// In the platform's units.
    pub grade: Option<Points>,
    pub comment: String,
}

#[derive(Serialize, Deserialize)]
struct Entry<F, T> {
    format_version: u32,
    #[serde(default)]
    facts: F,
    #[serde(default)]
    texts: T,
}

/// What is added stays in memory until a [`Writer`] saves it.
#[derive(Default)]
pub struct Record {
    pub facts: Vec<Fact>,
    texts: Texts,
    unsaved_texts: Texts,
    saved_facts: usize,
    saved_files: usize,
}

fn file_path(assignment: &Path, number: usize) -> PathBuf {
    assignment.join(format!("{}/{number:04}.json", Record::FOLDER))
}

impl Record {
    pub const FOLDER: &str = "record";

    pub fn open(assignment: &Path) -> Result<Self> {
        let (mut record, folder) = (Self::default(), assignment.join(Self::FOLDER));
        let paths = if folder.exists() {
            files::entries(&folder)?
        } else {
            Vec::new()
        };
        let number = |path: &PathBuf| {
            let number = path.file_stem()?.to_str()?.parse().ok()?;
            (*path == file_path(assignment, number)).then_some(number)
        };
        record.saved_files = paths.iter().filter_map(number).max().unwrap_or(0);
        for path in (1..=record.saved_files).map(|number| file_path(assignment, number)) {
            let damaged = || {
                format!(
                    "{} is missing or damaged: restore it from a backup",
                    path.display()
                )
            };
            let text = files::read_text(&path).with_context(damaged)?;
            let entry = serde_json::from_str::<Entry<Vec<Fact>, Texts>>(&text);
            let version = match &entry {
                Ok(entry) => entry.format_version,
                Err(_) => {
                    serde_json::from_str::<Entry<serde_json::Value, serde_json::Value>>(&text)
                        .with_context(damaged)?
                        .format_version
                }
            };
            ensure!(
                version <= FORMAT_VERSION,
                "{} was written by a later version of the course: update this one",
                path.display()
            );
            let entry = entry.with_context(damaged)?;
            ensure!(
                entry.texts.iter().all(|(hash, text)| sha256(text) == *hash),
                damaged()
            );
            record.facts.extend(entry.facts);
            record.texts.extend(entry.texts);
        }
        record.saved_facts = record.facts.len();
        Ok(record)
    }

    /// Every hash that a fact mentions has its text.
    pub fn text(&self, hash: &str) -> &str {
        let text = self.texts.get(hash).or(self.unsaved_texts.get(hash));
        text.map_or("", String::as_str)
    }

    fn keep_text(&mut self, text: String) -> String {
        let hash = sha256(&text);
        if !self.texts.contains_key(&hash) {
            self.unsaved_texts.insert(hash.clone(), text);
        }
        hash
    }

    pub fn export(&self, hash: &str) -> Result<Export> {
        serde_json::from_str(self.text(hash)).context("an export in the record is damaged")
    }

    pub fn add_export(&mut self, path: String, export: &Export, mut texts: Texts) -> Result<()> {
        texts.retain(|hash, _| !self.texts.contains_key(hash));
        self.unsaved_texts.extend(texts);
        let sha256 = self.keep_text(serde_json::to_string(export)?);
        self.facts.push(Fact::Export { path, sha256 });
        Ok(())
    }

    pub fn add_roster(&mut self, path: String, text: String, mark: ByteOrderMark) {
        let sha256 = self.keep_text(text);
        self.facts.push(Fact::Roster { path, sha256, mark });
    }

    pub fn has_roster(&self, text: &str) -> bool {
        let wanted = sha256(text);
        self.facts
            .iter()
            .any(|it| matches!(it, Fact::Roster { sha256, .. } if *sha256 == wanted))
    }

    pub fn writer<'a>(&'a self, assignment: &'a Path) -> Writer<'a> {
        let (facts, texts) = (&self.facts[self.saved_facts..], Some(&self.unsaved_texts));
        Writer {
            assignment,
            files: self.saved_files,
            facts,
            texts,
        }
    }
}

/// Adds files to the record on the disk.
pub struct Writer<'a> {
    assignment: &'a Path,
    files: usize,
    facts: &'a [Fact],
    texts: Option<&'a Texts>,
}

impl Writer<'_> {
    /// Writes what is not saved yet and `news` as one file, so that a crash leaves all of it or none.
    pub fn write(&mut self, news: Option<Fact>) -> Result<()> {
        let facts: Vec<&Fact> = mem::take(&mut self.facts).iter().chain(&news).collect();
        if facts.is_empty() {
            return Ok(());
        }
        let none = Texts::new();
        let entry = Entry {
            format_version: FORMAT_VERSION,
            facts,
            texts: self.texts.take().unwrap_or(&none),
        };
        self.files += 1;
        write_durably(
            &file_path(self.assignment, self.files),
            &serde_json::to_vec(&entry)?,
        )
    }
}

/// Writes a new file that only its owner can read, and that is whole or absent after a power cut.
pub fn write_durably(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().context("a file needs a folder")?;
    files::create_folder(folder)?;
    let write = || -> Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(content)?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path)?;
        // The new name is flushed with its folder, on the systems that let a folder be opened.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    };
    write().with_context(|| format!("could not write {}", path.display()))
}
