//! File operations whose errors name the file.

use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
pub use launcher::{is_lesson_data, is_source};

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

/// The same without waiting. `None` if `path` is in use.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    create_folder(path.parent().context("a file needs a folder")?)?;
    let attempt = File::create(path).and_then(|file| match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        locked => Ok(locked.map(|()| Some(file))?),
    });
    attempt.with_context(|| format!("could not lock {}", path.display()))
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

/// The source files at or below `path`, sorted. See [`is_source`].
pub fn sources_below(path: &Path) -> Result<Vec<PathBuf>> {
    let files = launcher::sources_below(path);
    let mut files = files.with_context(|| format!("could not list {}", path.display()))?;
    files.retain(|file| file.is_file());
    Ok(files)
}
