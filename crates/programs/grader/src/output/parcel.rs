//! `feedback.zip`: the class's feedback, for one upload to the platform.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufReader, Cursor, Write},
    path::Path,
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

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
