//! What an export held. This is stored in the record, so it says nothing of whose an upload is or
//! which lesson a file answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{base::clock::Stamp, lms::Entry};

/// The texts of files by their hashes, with `\n` for line ends and no byte-order mark.
pub type Texts = BTreeMap<String, String>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Export {
    /// The id of the platform that wrote its names.
    pub platform: String,
    pub uploads: Vec<Upload>,
    /// The names of the files that belong to nobody.
    pub strays: Vec<String>,
}

/// A file or folder at the top of an export.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Upload {
    pub name: String,
    pub is_folder: bool,
    /// Its first line, if the platform wrote it to describe an attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<String>,
    /// The files that may hold code or written answers.
    pub files: Vec<File>,
    /// The paths of the other files, and of `solutions` folders.
    pub others: Vec<String>,
    /// Why each part that could not be opened, such as a damaged zip, could not.
    pub unopened: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherited: Option<Inherited>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    /// It starts with the name of the upload.
    pub path: String,
    /// The hash of its text, or why it cannot be read.
    pub sha256: Result<String, String>,
}

/// What an earlier release knew of an upload, from sources that it did not keep.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inherited {
    /// The id and the name of the student whom it was graded for.
    pub owner: Option<(String, String)>,
    pub stamp: Option<Stamp>,
    pub notes: Vec<String>,
}

impl Upload {
    pub fn entry(&self) -> Entry<'_> {
        Entry {
            name: &self.name,
            is_folder: self.is_folder,
            receipt: self.receipt.as_deref(),
        }
    }
}
