//! Looks through one student's uploads for lesson files, within limits.

use std::{collections::BTreeMap, mem, path::Path};

use anyhow::Result;
use course::Lesson;
use serde::{Deserialize, Serialize};

use super::{
    names::{lesson_of, written_copy, zip_stem},
    tree::{Kind, Node, Refusal, refuse},
};
use crate::secret::sha256;

pub const INDEX_BYTES: u64 = 16 << 20;
const MOST_ENTRIES: usize = 50_000;
/// As a zip claims, for all that is in it. A built workspace is about a third of this.
const MOST_UNPACKED_BYTES: u64 = 4 << 30;
/// The zips inside zips, which we do have to unpack.
const MOST_ZIP_BYTES: u64 = 1 << 30;
const MOST_ZIPS: usize = 100;
const DEEPEST_ZIP: usize = 3;
const DEEPEST_FOLDER: usize = 32;
const MOST_LESSON_FILES: usize = 200;
const LESSON_BYTES: u64 = 256 << 10;

/// Files' texts by their hashes, with `\n` for line ends and no byte-order mark.
pub type Texts = BTreeMap<String, String>;

/// A file that is named after a lesson, or as the written answers are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    /// `None` for written answers.
    pub lesson: Option<String>,
    pub path: String,
    pub copy: u32,
    /// Of its text, or why it cannot be read.
    pub sha256: Result<String, String>,
    /// Whether it defines the lesson's functions, as prose and an empty file do not.
    pub is_code: bool,
}

/// What one upload holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Found {
    pub files: Vec<File>,
    /// The other files, and the `solutions` folders.
    pub others: Vec<String>,
    /// Why each zip that could not be opened could not.
    pub unopened: Vec<String>,
    /// Why none of it is accepted.
    pub refusal: Option<String>,
    /// An error of ours in reading it.
    pub failure: Option<String>,
    /// What version 0.1.0 noted of an upload that is known only from its gradebook.
    pub notes: Vec<String>,
}

pub struct Search<'a> {
    lessons: &'a [Lesson],
    scratch: &'a Path,
    texts: &'a mut Texts,
    found: Found,
    files: usize,
    entries: usize,
    zips: usize,
    zip_bytes: u64,
}

#[derive(Clone, Copy, Default)]
struct Position {
    folders: usize,
    zips: usize,
}

pub fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || [".DS_Store", ".git", "__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// The folders of a workspace that hold nothing of the student's own.
pub fn is_passed_over(folder: &str) -> bool {
    let names = [
        "crates",
        "example-class",
        "node_modules",
        "solutions",
        "target",
        "xtask",
    ];
    folder.starts_with('.') && folder != "."
        || names.iter().any(|name| name.eq_ignore_ascii_case(folder))
}

/// A byte that is not UTF-8 is replaced, which does no harm in a comment or a label.
fn source_text(bytes: &[u8]) -> Option<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn escapes(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1..3) == Some(b":/");
    path.starts_with('/') || has_drive || path.split('/').any(|part| part == "..")
}

/// A text file may quote a function in an essay, so it has to define most of the steps.
pub fn is_code(text: &str, lesson: &Lesson, is_rust: bool) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let names = text
        .split("fn ")
        .skip(1)
        .filter_map(|rest| rest.trim_start().split(|c| !is_in_name(c)).next());
    let names: Vec<&str> = names.collect();
    let defined = lesson
        .steps
        .iter()
        .filter(|step| names.contains(&&*step.name))
        .count();
    let is_rich_text = text.starts_with("{\\rtf");
    !is_rich_text && defined > if is_rust { 0 } else { lesson.steps.len() / 2 }
}

impl<'a> Search<'a> {
    pub fn new(lessons: &'a [Lesson], scratch: &'a Path, texts: &'a mut Texts) -> Self {
        Self {
            lessons,
            scratch,
            texts,
            found: Found::default(),
            files: 0,
            entries: 0,
            zips: 0,
            zip_bytes: 0,
        }
    }

    /// `file` is the upload's name without the platform's prefix.
    pub fn upload(&mut self, node: &Node, file: &str) -> Found {
        let searched = (self.vet(node, &node.name))
            .and_then(|()| self.visit(node, file, node.name.clone(), Position::default()));
        let found = mem::take(&mut self.found);
        match searched.map_err(anyhow::Error::downcast) {
            Ok(()) => found,
            Err(Ok(Refusal(reason))) => Found {
                refusal: Some(reason),
                ..Found::default()
            },
            Err(Err(error)) => Found {
                failure: Some(format!("{error:#}")),
                ..Found::default()
            },
        }
    }

    /// Checks what a zip says of itself, before any of it is unpacked.
    fn vet(&self, node: &Node, path: &str) -> Result<()> {
        let entries = node.zipped_entries();
        if let Some((entry, _)) = entries.iter().find(|(entry, _)| escapes(entry)) {
            return refuse(format!("`{entry}` in `{path}` leads out of its folder"));
        }
        if entries.len() > MOST_ENTRIES {
            return refuse(format!(
                "`{path}` is over the limit of {MOST_ENTRIES} files"
            ));
        }
        let bytes = entries
            .iter()
            .fold(0, |sum: u64, (_, bytes)| sum.saturating_add(*bytes));
        if bytes > MOST_UNPACKED_BYTES {
            return refuse(format!(
                "`{path}` unpacks to over the limit of {} GB",
                MOST_UNPACKED_BYTES >> 30
            ));
        }
        Ok(())
    }

    fn visit(&mut self, node: &Node, name: &str, path: String, at: Position) -> Result<()> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return refuse(format!("it is over the limit of {MOST_ENTRIES} files"));
        }
        match node.kind {
            Kind::Link => refuse(format!("`{path}` is a link, and only files are accepted")),
            Kind::Folder => self.folder(node, &path, at),
            Kind::File if zip_stem(name).is_some() => self.zip(node, &path, at),
            Kind::File => self.file(node, name, path),
        }
    }

    fn folder(&mut self, node: &Node, path: &str, mut at: Position) -> Result<()> {
        at.folders += 1;
        if at.folders > DEEPEST_FOLDER {
            return refuse(format!(
                "its folders are nested past the limit of {DEEPEST_FOLDER}"
            ));
        }
        for child in node.children()? {
            let path = format!("{path}/{}", child.name);
            if child.name.eq_ignore_ascii_case("solutions") {
                self.found.others.push(path + "/");
            } else if !is_litter(&child.name) && !is_passed_over(&child.name) {
                self.visit(&child, &child.name, path, at)?;
            }
        }
        Ok(())
    }

    fn zip(&mut self, node: &Node, path: &str, mut at: Position) -> Result<()> {
        (at.zips, self.zips) = (at.zips + 1, self.zips + 1);
        self.zip_bytes = self.zip_bytes.saturating_add(node.bytes()?);
        if at.zips > DEEPEST_ZIP {
            return refuse(format!(
                "`{path}` is nested past the limit of {DEEPEST_ZIP} zips"
            ));
        }
        if self.zips > MOST_ZIPS || self.zip_bytes > MOST_ZIP_BYTES {
            let gigabytes = MOST_ZIP_BYTES >> 30;
            return refuse(format!(
                "`{path}` takes it over the limit of {MOST_ZIPS} zips, or {gigabytes} GB of them"
            ));
        }
        let opened = match node.open_zip(INDEX_BYTES, self.scratch) {
            Ok(opened) => opened,
            Err(error) => {
                let Refusal(reason) = error.downcast()?;
                self.found.unopened.push(reason);
                return Ok(());
            }
        };
        self.vet(&opened, path)?;
        self.folder(&opened, path, at)
    }

    fn file(&mut self, node: &Node, name: &str, path: String) -> Result<()> {
        let named = lesson_of(name, self.lessons).map(|(lesson, copy)| (Some(lesson), copy));
        let Some((lesson, copy)) = named.or_else(|| Some((None, written_copy(name)?))) else {
            self.found.others.push(path);
            return Ok(());
        };
        self.files += 1;
        if self.files > MOST_LESSON_FILES {
            return refuse(format!(
                "it is over the limit of {MOST_LESSON_FILES} lesson files"
            ));
        }
        let text = match node.bytes()? > LESSON_BYTES {
            true => Err(format!(
                "`{path}` is over the limit of {} kB",
                LESSON_BYTES >> 10
            )),
            false => {
                source_text(&node.read()?).ok_or_else(|| format!("`{path}` is not a text file"))
            }
        };
        let is_rust = name.to_lowercase().contains(".rs");
        let is_code = (lesson.zip(text.as_ref().ok()))
            .is_some_and(|(lesson, text)| is_code(text, lesson, is_rust));
        let sha256 = text.map(|text| {
            let hash = sha256(&text);
            self.texts.insert(hash.clone(), text);
            hash
        });
        if lesson.is_some() && !is_rust && !is_code {
            self.found.others.push(path);
            return Ok(());
        }
        let lesson = lesson.map(|lesson| lesson.id.clone());
        self.found.files.push(File {
            lesson,
            path,
            copy,
            sha256,
            is_code,
        });
        Ok(())
    }
}
