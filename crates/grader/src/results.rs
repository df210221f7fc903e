//! The folder of results. It knows which files are its own, and replaces no other.
//!
//! Before a file is put in place, its path and hash are added to a ledger. So whenever we are
//! killed, each file is either whole and in the ledger, or is not ours: not even one that we wrote
//! and someone has edited since.

use std::{
    collections::{BTreeSet, HashSet},
    fs::{self, File, TryLockError},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, bail, ensure};
use plumbing::files;
use xxhash_rust::xxh3::xxh3_128;

use crate::secret::Secret;

const STATE: &str = ".polylings";
pub const SECRET: &str = "secret";

pub struct Results {
    pub folder: PathBuf,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    /// Locked for as long as we run.
    file: File,
    /// Each is a hash, a space and a path.
    lines: HashSet<String>,
    written_now: HashSet<String>,
}

fn entry(name: &str, content: &[u8]) -> String {
    format!("{:032x} {name}", xxh3_128(content))
}

impl Results {
    /// `wanted` are the files that the run will end by writing, checked now to fail early.
    pub fn open(folder: &Path, wanted: &[&str]) -> Result<Self> {
        let state = folder.join(STATE);
        files::create_folder(&state)?;
        let path = state.join("ledger");
        let file = File::options().create(true).append(true).open(&path);
        let mut file = file.with_context(|| format!("could not write {}", path.display()))?;
        let old = files::read(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("another run is grading into {}", folder.display())
            }
            locked => locked?,
        }
        // The last line may have been cut short.
        if old.last().is_some_and(|byte| *byte != b'\n') {
            file.write_all(b"\n")?;
        }
        let lines = String::from_utf8_lossy(&old)
            .lines()
            .map(Into::into)
            .collect();
        let results = Self {
            folder: folder.canonicalize()?,
            ledger: Mutex::new(Ledger {
                file,
                lines,
                written_now: HashSet::new(),
            }),
        };
        for name in wanted {
            results.own_content(name)?;
        }
        results.write(".gitignore", "*\n")?;
        Ok(results)
    }

    /// The secret in the file `given`, else the one kept here, else a new one.
    pub fn secret(&self, given: Option<&Path>) -> Result<Secret> {
        let kept = self.folder.join(SECRET);
        if !kept.exists() {
            let secret = given.map_or_else(Secret::random, Secret::read)?;
            let mut draft = tempfile::NamedTempFile::new_in(self.folder.join(STATE))?;
            draft.write_all(secret.file_content().as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist_noclobber(&kept)?;
        }
        Secret::read(given.unwrap_or(&kept))
    }

    /// A file or folder that the grader keeps for itself between runs.
    pub fn state(&self, name: &str) -> PathBuf {
        self.folder.join(STATE).join(name)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is in the file now, if it is there. It is an error if we did not write that.
    fn own_content(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.folder.join(name);
        let content = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(data) if !data.is_file() => None,
            _ => Some(files::read(&path)?),
        };
        let is_ours = content
            .as_ref()
            .is_some_and(|content| self.ledger().lines.contains(&entry(name, content)));
        ensure!(
            is_ours,
            "{} is not the grader's own, or has been edited, so it stays as it is: move it away, or choose another `--out`. Marks and changes to grades go in a file in `marks/`",
            path.display()
        );
        Ok(content)
    }

    /// `name` is relative to the folder, with `/` between its parts.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let (path, content) = (self.folder.join(name), content.as_ref());
        self.ledger().written_now.insert(name.into());
        if self.own_content(name)?.is_some_and(|old| old == content) {
            return Ok(());
        }
        let line = entry(name, content);
        {
            let mut ledger = self.ledger();
            let noted = ledger.file.write_all(format!("{line}\n").as_bytes());
            noted.with_context(|| format!("could not write {}", path.display()))?;
            ledger.lines.insert(line);
        }
        files::write(&path, content)
    }

    /// Leaves an earlier run's file in place, and returns whether it is there.
    pub fn keep(&self, name: &str) -> Result<bool> {
        self.ledger().written_now.insert(name.into());
        Ok(self.own_content(name)?.is_some())
    }

    /// Removes our own files of earlier runs that this run has not written again, such as the
    /// import file for another platform.
    pub fn remove_stale(&self) -> Result<()> {
        let stale: BTreeSet<String> = {
            let ledger = self.ledger();
            let names = ledger
                .lines
                .iter()
                .filter_map(|line| Some(line.split_once(' ')?.1));
            names
                .filter(|name| !ledger.written_now.contains(*name))
                .map(Into::into)
                .collect()
        };
        for name in stale
            .iter()
            .filter(|name| matches!(self.own_content(name), Ok(Some(_))))
        {
            let path = self.folder.join(name);
            fs::remove_file(&path)
                .with_context(|| format!("could not remove {}", path.display()))?;
            // This fails, as it should, if the folder still holds something.
            let _ = path.parent().map(fs::remove_dir);
        }
        Ok(())
    }
}
