//! Looks through one student's uploads for files that may hold their work, within limits.

use std::{mem, path::Path};

use anyhow::Result;

use super::{
    listing::{File, Texts, Upload},
    tree::{Kind, Node, Refusal, refuse},
};
use crate::base::{
    hash::sha256,
    text::{ends_with, zip_stem},
};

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

pub struct Search<'a> {
    scratch: &'a Path,
    texts: &'a mut Texts,
    found: Upload,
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

/// What file managers and git leave behind.
pub fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || [".DS_Store", ".git", "__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// The folders of a workspace that hold nothing of the student's own.
pub fn is_passed_over(folder: &str) -> bool {
    let names = [
        "bench",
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

/// Whether a file of this name may hold written answers.
pub fn is_answers(name: &str) -> bool {
    name.to_lowercase().contains("answers") && ends_with(name, &[".md", ".txt"])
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

impl<'a> Search<'a> {
    pub fn new(scratch: &'a Path, texts: &'a mut Texts) -> Self {
        Self {
            scratch,
            texts,
            found: Upload::default(),
            files: 0,
            entries: 0,
            zips: 0,
            zip_bytes: 0,
        }
    }

    /// An error is the grader's. An upload that is refused is returned empty, with the reason.
    pub fn upload(&mut self, node: &Node) -> Result<Upload> {
        let vetted = self.vet(node, &node.name);
        let searched =
            vetted.and_then(|()| self.visit(node, node.name.clone(), Position::default()));
        let mut upload = mem::take(&mut self.found);
        if let Err(error) = searched {
            let Refusal(reason) = error.downcast()?;
            upload = Upload {
                unopened: vec![reason],
                ..Upload::default()
            };
        }
        Ok(Upload {
            name: node.name.clone(),
            is_folder: node.kind != Kind::File,
            ..upload
        })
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

    fn visit(&mut self, node: &Node, path: String, at: Position) -> Result<()> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return refuse(format!("it is over the limit of {MOST_ENTRIES} files"));
        }
        match node.kind {
            Kind::Link => {
                self.found
                    .unopened
                    .push(format!("`{path}` is a link, and only files are read"));
                Ok(())
            }
            Kind::Folder => self.folder(node, &path, at),
            Kind::File if zip_stem(&node.name).is_some() => self.zip(node, &path, at),
            Kind::File => self.file(node, path),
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
                self.visit(&child, path, at)?;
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

    fn file(&mut self, node: &Node, path: String) -> Result<()> {
        let name = node.name.to_lowercase();
        let is_work = ends_with(&name, &[".rs"])
            || name.contains(".rs") && ends_with(&name, &[".txt"])
            || is_answers(&name);
        let text = match is_work || ends_with(&name, &[".txt"]) {
            false => Err(String::new()),
            true if node.bytes()? > LESSON_BYTES => Err(format!(
                "`{path}` is over the limit of {} kB",
                LESSON_BYTES >> 10
            )),
            true => {
                source_text(&node.read()?).ok_or_else(|| format!("`{path}` is not a text file"))
            }
        };
        // Any other text file may be code that was saved under the wrong ending.
        if !is_work && !text.as_ref().is_ok_and(|text| text.contains("fn ")) {
            self.found.others.push(path);
            return Ok(());
        }
        self.files += 1;
        if self.files > MOST_LESSON_FILES {
            return refuse(format!(
                "it is over the limit of {MOST_LESSON_FILES} files of code or answers"
            ));
        }
        let sha256 = text.map(|text| {
            let hash = sha256(&text);
            self.texts.insert(hash.clone(), text);
            hash
        });
        self.found.files.push(File { path, sha256 });
        Ok(())
    }
}
