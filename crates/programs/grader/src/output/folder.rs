//! The assignment's folder, as a place for results. It knows which files are its own, and replaces no other.
//!
//! Before a file is put in place, its path and hash are added to a ledger. So whenever we are
//! killed, each file is either whole and in the ledger, or is not ours: not even one that we wrote
//! and someone has edited since.

use std::{
    collections::{BTreeSet, HashSet},
    fs::{self, File},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, ensure};
use plumbing::files;
use xxhash_rust::xxh3::xxh3_128;

const STATE: &str = ".polylings";
const STAGED: &str = "staged";

pub struct Folder {
    pub path: PathBuf,
    /// As the instructor typed it.
    typed: PathBuf,
    ledger: Mutex<Ledger>,
    /// Held for as long as we run.
    _lock: File,
}

struct Ledger {
    file: File,
    /// Each is a hash, a space and a path.
    lines: HashSet<String>,
    written_now: HashSet<String>,
    /// The files that wait for [`Folder::publish`].
    staged: Vec<String>,
}

fn entry(name: &str, content: &[u8]) -> String {
    format!("{:032x} {name}", xxh3_128(content))
}

impl Folder {
    /// `wanted` are the files that the run will end by writing, checked now to fail early.
    pub fn open(folder: &Path, wanted: &[String]) -> Result<Self> {
        let state = folder.join(STATE);
        let busy = || format!("another run is grading into {}", folder.display());
        let lock = files::try_lock(&state.join("lock"))?.with_context(busy)?;
        let path = state.join("ledger");
        let file = File::options().create(true).append(true).open(&path);
        let mut file = file.with_context(|| format!("could not write {}", path.display()))?;
        let old = files::read(&path)?;
        // The last line may have been cut short.
        if old.last().is_some_and(|byte| *byte != b'\n') {
            file.write_all(b"\n")?;
        }
        let lines = String::from_utf8_lossy(&old)
            .lines()
            .map(Into::into)
            .collect();
        let results = Self {
            path: folder.canonicalize()?,
            typed: folder.into(),
            _lock: lock,
            ledger: Mutex::new(Ledger {
                file,
                lines,
                written_now: HashSet::new(),
                staged: Vec::new(),
            }),
        };
        for name in wanted {
            results.own_content(name)?;
        }
        let _ = fs::remove_dir_all(results.state(STAGED));
        results.write(".gitignore", "*\n")?;
        Ok(results)
    }

    /// A file or folder that the grader keeps for itself between runs.
    pub fn state(&self, name: &str) -> PathBuf {
        self.path.join(STATE).join(name)
    }

    /// The path of one of its files, for a message.
    pub fn shown(&self, name: &str) -> String {
        self.typed.join(name).display().to_string()
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is in the file now, if it is there. It is an error if we did not write that.
    fn own_content(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(name);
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

    /// Enters the file in the ledger, and returns whether it differs from what is there.
    fn claim(&self, name: &str, content: &[u8]) -> Result<bool> {
        let is_changed = self.own_content(name)?.is_none_or(|old| old != content);
        let (line, mut ledger) = (entry(name, content), self.ledger());
        ledger.written_now.insert(name.into());
        if ledger.lines.insert(line.clone()) {
            let noted = ledger.file.write_all(format!("{line}\n").as_bytes());
            noted.with_context(|| format!("could not write in {}", self.path.display()))?;
        }
        Ok(is_changed)
    }

    /// `name` is relative to the folder, with `/` between its parts.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        match self.claim(name, content.as_ref())? {
            true => files::write(&self.path.join(name), content),
            false => Ok(()),
        }
    }

    /// Writes a file that appears only when it is [published](Self::publish).
    pub fn stage(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.claim(name, content.as_ref())?;
        files::write(&self.state(STAGED).join(name), content)?;
        self.ledger().staged.push(name.into());
        Ok(())
    }

    /// Moves the staged files into place, in the order in which they were staged. The old files
    /// that are named in `last` go first. So if those are staged last, none of them is ever there
    /// beside files of another run.
    pub fn publish(&self, last: &[String]) -> Result<()> {
        self.remove(last.iter().rev())?;
        self.remove(self.stale().iter())?;
        for name in std::mem::take(&mut self.ledger().staged) {
            let path = self.path.join(&name);
            files::create_folder(path.parent().unwrap_or(&self.path))?;
            files::rename(&self.state(STAGED).join(name), &path)?;
        }
        let _ = fs::remove_dir_all(self.state(STAGED));
        Ok(())
    }

    /// Leaves an earlier run's file in place, and returns whether it is there.
    pub fn keep(&self, name: &str) -> Result<bool> {
        self.ledger().written_now.insert(name.into());
        Ok(self.own_content(name)?.is_some())
    }

    /// Our own files of earlier runs that this run has not written again, such as the import file
    /// for another platform.
    fn stale(&self) -> BTreeSet<String> {
        let ledger = self.ledger();
        let names = ledger.lines.iter().filter_map(|line| line.split_once(' '));
        let stale = names.filter(|(_, name)| !ledger.written_now.contains(*name));
        stale.map(|(_, name)| name.into()).collect()
    }

    fn remove<'a>(&self, names: impl Iterator<Item = &'a String>) -> Result<()> {
        for name in names.filter(|name| matches!(self.own_content(name), Ok(Some(_)))) {
            let path = self.path.join(name);
            files::remove(&path)?;
            // This fails, as it should, if the folder still holds something.
            let _ = path.parent().map(fs::remove_dir);
        }
        Ok(())
    }
}
