//! File operations whose errors name the file.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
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
        // On Windows, tempfile's `persist` cannot replace a file that is being read, but this can.
        let mut draft = file.into_temp_path();
        when_released(|| fs::rename(&draft, path))?;
        draft.disable_cleanup(true);
        Ok(())
    };
    replace().with_context(|| format!("could not write {}", path.display()))
}

/// Moves a file or a folder. A file replaces the one at `to`.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    when_released(|| fs::rename(from, to))
        .with_context(|| format!("could not write {}", to.display()))
}

/// Deletes a file, or a folder with all that is in it. It need not exist.
pub fn remove(path: &Path) -> Result<()> {
    let removed = when_released(|| match path.is_dir() {
        true => fs::remove_dir_all(path),
        false => fs::remove_file(path),
    });
    match removed {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        _ => removed.with_context(|| format!("could not remove {}", path.display())),
    }
}

/// Repeats `change` while Windows refuses it because a file is open. A virus scanner or a search
/// index opens each new file for a moment, and then not even the folder above it can be moved.
pub fn when_released<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const LONGEST_WAIT: Duration = Duration::from_secs(10);
    /// Access denied, sharing violation, and a folder that is not empty.
    const IN_USE: [i32; 3] = [5, 32, 145];
    let is_in_use = |error: &io::Error| error.raw_os_error().is_some_and(|it| IN_USE.contains(&it));
    let start = Instant::now();
    loop {
        match change() {
            Err(error) if cfg!(windows) && is_in_use(&error) && start.elapsed() < LONGEST_WAIT => {
                thread::sleep(Duration::from_millis(10))
            }
            result => return result,
        }
    }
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
    let list = || -> io::Result<Vec<_>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `change` while `path` is open for a moment, as a virus scanner would have it.
    fn while_open(path: &Path, change: impl FnOnce() -> Result<()>) {
        let mut options = File::options();
        // Others may read and write the file, but not move or delete it.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 3);
        let file = options.read(true).open(path).unwrap();
        thread::scope(|scope| {
            scope.spawn(move || {
                thread::sleep(Duration::from_millis(100));
                drop(file);
            });
            change().unwrap();
        });
    }

    #[test]
    fn a_file_that_is_open_for_a_moment_is_replaced_moved_and_removed() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|it| folder.path().join(it));
        write(&old.join("a"), "first").unwrap();
        while_open(&old.join("a"), || write(&old.join("a"), "second"));
        while_open(&old.join("a"), || rename(&old.join("a"), &old.join("b")));
        while_open(&old.join("b"), || rename(&old, &new));
        assert_eq!(below(folder.path()).unwrap(), [new.join("b")]);
        assert_eq!(read_text(&new.join("b")).unwrap(), "second");
        while_open(&new.join("b"), || remove(&new));
        assert!(!new.exists() && remove(&new).is_ok());
    }
}
