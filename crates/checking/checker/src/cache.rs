//! The one rule for cached results: a result is reused only while all its inputs have the same
//! content. Those are the answer, the lesson's files, the libraries, the compiler and the checker.

use std::{fs, path::PathBuf};

use anyhow::Result;
use course::{Lesson, Part};
use plumbing::{Digest, files};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::harness::Harness;

/// A digest of all those inputs except the answer. `more` is anything else that the caller uses.
pub fn conditions(harness: &Harness, lesson: &Lesson, more: &[u8]) -> Result<String> {
    let mut digest = Digest::default();
    digest.add(env!("CHECKER_VERSION"));
    digest.add(&harness.kit().key);
    digest.add([u8::from(harness.compiler_policy().is_some())]);
    digest.add(more);
    for file in files::sources_below(&lesson.path(Part::Folder))? {
        digest.add_files(&file)?;
    }
    Ok(digest.key())
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub conditions: String,
    /// The whole answer, since a student could make a hash collide with a classmate's.
    pub source: String,
}

/// A file with one result, and the key that it was stored under.
pub struct Entry(pub PathBuf);

impl Entry {
    /// `None` if the file is missing or damaged, or has another key.
    pub fn get<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        let (stored, value) = self.latest()?;
        (stored == *key).then_some(value)
    }

    pub(crate) fn latest<T: DeserializeOwned>(&self) -> Option<(Key, T)> {
        serde_json::from_str(&fs::read_to_string(&self.0).ok()?).ok()
    }

    pub fn put(&self, key: &Key, value: &impl Serialize) -> Result<()> {
        files::write(&self.0, serde_json::to_string(&(key, value))?)
    }
}
