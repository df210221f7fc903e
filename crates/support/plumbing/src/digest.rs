//! Keys that change when their inputs do.

use std::path::Path;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_128;

use crate::files;

#[derive(Default)]
pub struct Digest(Vec<u8>);

impl Digest {
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.extend(xxh3_128(bytes.as_ref()).to_le_bytes());
    }

    /// The content of every file at or below `path`. Dates are not used, since a checkout or an
    /// editor can restore an older one.
    pub fn add_files(&mut self, path: &Path) -> Result<()> {
        for file in files::below(path)? {
            self.add(file.strip_prefix(path)?.as_os_str().as_encoded_bytes());
            self.add(files::read(&file)?);
        }
        Ok(())
    }

    pub fn key(&self) -> String {
        format!("{:032x}", xxh3_128(&self.0))
    }
}
