//! Temporary folders that are cleared away even if their process is killed.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::files;

const PREFIX: &str = "polylings-scratch-";
const LOCK: &str = "lock";

/// A folder that is deleted when this is dropped. Until then a file beside it is locked. The system
/// releases that lock when a process is killed, and then a later process deletes the folder.
pub struct Scratch {
    path: PathBuf,
    _lock: NamedTempFile,
}

impl Scratch {
    /// The first call for a `parent` also deletes the abandoned folders in it.
    pub fn new_in(parent: &Path) -> Result<Self> {
        files::create_folder(parent)?;
        if is_first_use(parent) {
            delete_abandoned(parent);
        }
        let create = || -> Result<Self> {
            let lock = tempfile::Builder::new()
                .prefix(PREFIX)
                .suffix(&format!(".{LOCK}"))
                .tempfile_in(parent)?;
            // The lock comes first, so that nobody can take the new folder for an abandoned one.
            lock.as_file().lock()?;
            let path = lock.path().with_extension("");
            fs::create_dir(&path)?;
            Ok(Self { path, _lock: lock })
        };
        create().with_context(|| format!("could not write in {}", parent.display()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

fn is_first_use(parent: &Path) -> bool {
    static USED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let mut used = USED.lock().unwrap_or_else(PoisonError::into_inner);
    let is_first = !used.iter().any(|it| it == parent);
    used.extend(is_first.then(|| parent.into()));
    is_first
}

/// A folder that cannot be deleted now is left for the next time.
fn delete_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        let lock = entry.path().with_extension(LOCK);
        let is_in_use =
            || lock.is_file() && !File::open(&lock).is_ok_and(|file| file.try_lock().is_ok());
        if is_ours && !is_in_use() {
            let _ = fs::remove_dir_all(entry.path());
            let _ = fs::remove_file(lock);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_folders_of_ours_are_deleted() {
        let parent = tempfile::tempdir().unwrap();
        let write = |name: &str| files::write(&parent.path().join(name), "").unwrap();
        write("polylings-grades/kept");
        write("polylings-scratch-killed/answer");
        write("polylings-scratch-killed.lock");
        write("polylings-scratch-undeleted/answer");
        let in_use = Scratch::new_in(parent.path()).unwrap();
        delete_abandoned(parent.path());
        let others = parent.path().join("polylings-grades");
        let lock = in_use.path().with_extension(LOCK);
        assert_eq!(
            files::entries(parent.path()).unwrap(),
            [&others, in_use.path(), &lock]
        );
        drop(in_use);
        assert_eq!(files::entries(parent.path()).unwrap(), [others]);
    }
}
