//! `feedback.zip`: the class's feedback, for one upload to the platform.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufReader, Cursor, Write},
    path::Path,
};

use anyhow::Result;
use zip::{ZipArchive, ZipWriter, result::ZipError, write::SimpleFileOptions};

/// A file's path, and its content as a [zip of its own](zipped), so that many threads can compress.
/// Without a content, it is taken over from the last run.
pub type Packed = (String, Option<Vec<u8>>);

/// A zip that holds one file.
pub fn zipped(name: &str, content: &[u8]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, SimpleFileOptions::default())?;
    zip.write_all(content)?;
    Ok(zip.finish()?.into_inner())
}

/// The last run's zip, if it can be read.
pub struct Parcel(Option<ZipArchive<BufReader<File>>>);

impl Parcel {
    pub fn open(path: &Path) -> Self {
        let file = File::open(path).ok();
        Self(file.and_then(|file| ZipArchive::new(BufReader::new(file)).ok()))
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.iter().any(|zip| zip.index_for_name(path).is_some())
    }

    /// This run's zip. A group's members have one path, and it goes in once.
    pub fn repack(mut self, files: Vec<Packed>) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, packed) in BTreeMap::from_iter(files) {
            if let Some(packed) = packed {
                zip.raw_copy_file(ZipArchive::new(Cursor::new(packed))?.by_index_raw(0)?)?;
            } else if let Some(old) = &mut self.0 {
                let index = old.index_for_name(&path).ok_or(ZipError::FileNotFound)?;
                zip.raw_copy_file(old.by_index_raw(index)?)?;
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}
