//! File operations whose errors name the file.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("could not read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("could not read {}", path.display()))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("could not create {}", path.display()))
}

/// Writes a file, and any folders above it. A reader sees the old content or the new, never a part.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().context("a file needs a folder")?;
    create_folder(folder)?;
    let replace = || -> Result<()> {
        // Made by `File`, so that it gets the usual permissions and not a temporary file's.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(content.as_ref())?;
        file.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("could not write {}", path.display()))
}

/// Waits for sole use of `path`, which lasts until the returned file is dropped.
pub fn lock(path: &Path) -> Result<File> {
    create_folder(path.parent().context("a file needs a folder")?)?;
    let file = File::create(path).and_then(|file| file.lock().map(|()| file));
    file.with_context(|| format!("could not lock {}", path.display()))
}

/// What a folder holds, sorted.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || -> std::io::Result<Vec<_>> {
        fs::read_dir(folder)?
            .map(|entry| Ok(entry?.path()))
            .collect()
    };
    let mut paths = list().with_context(|| format!("could not list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

/// Every file at or below `path`, sorted.
pub fn below(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let nested: Result<Vec<_>> = entries(path)?.iter().map(|entry| below(entry)).collect();
    Ok(nested?.concat())
}

/// The files of [`below`] that are sources.
pub fn sources_below(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = below(path)?;
    files.retain(|file| is_source(file) && file.exists());
    Ok(files)
}

/// Whether the file has a name of the form `stem.extension`. The lock files, swap files and
/// backups that editors leave, such as `.#loss.rs`, `.loss.rs.swp` and `loss.rs~`, do not.
pub fn is_source(file: &Path) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let is_word = |text: &str| !text.is_empty() && text.chars().all(is_plain);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.split_once('.').is_some_and(|(stem, extension)| {
        is_word(stem) && extension.chars().all(char::is_alphanumeric)
    })
}
