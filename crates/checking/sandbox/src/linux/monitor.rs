//! Limits that the kernel does not offer for one process: its threads, its disk space, and that it
//! ends when we do.

use std::{
    fs,
    io::{self, ErrorKind, PipeReader, PipeWriter},
    os::{
        fd::{AsRawFd, RawFd},
        unix::fs::MetadataExt,
    },
    path::{Path, PathBuf},
};

use super::errno::succeeded;
use crate::policy::Phase;

/// The kernel's own limit is for each user, and does not apply to root.
const MOST_THREADS: u64 = 64;
const MOST_FILES: u64 = 200;
/// The same on every processor that the sandbox runs on, but missing from `libc`.
const F_SETSIG: libc::c_int = 10;

pub struct Monitor {
    phase: Phase,
    folder: PathBuf,
    pipe: (PipeReader, PipeWriter),
}

/// A pipe that only our own process keeps open, so the kernel closes it when we end in any way.
#[derive(Clone, Copy)]
pub struct ParentPipe([RawFd; 2]);

impl ParentPipe {
    /// Has the kernel kill the caller's process group when the pipe closes. Both ends are set,
    /// since either may be closed first.
    pub fn kill_group_on_close(self) -> io::Result<()> {
        for end in self.0 {
            // SAFETY: none of these takes a pointer, and the monitor keeps both ends open.
            unsafe {
                succeeded(libc::fcntl(end, libc::F_SETOWN, -libc::getpid()))?;
                succeeded(libc::fcntl(end, F_SETSIG, libc::SIGKILL))?;
                succeeded(libc::fcntl(end, libc::F_SETFL, libc::O_ASYNC))?;
            }
        }
        Ok(())
    }
}

impl Monitor {
    pub fn new(phase: Phase, folder: &Path) -> io::Result<Self> {
        Ok(Self {
            phase,
            folder: folder.into(),
            pipe: io::pipe()?,
        })
    }

    pub fn parent_pipe(&self) -> ParentPipe {
        ParentPipe([self.pipe.0.as_raw_fd(), self.pipe.1.as_raw_fd()])
    }

    fn disk_is_within(&self, most_bytes: u64) -> io::Result<bool> {
        let (mut files, mut bytes) = (0, 0);
        let mut folders = vec![self.folder.clone()];
        while let Some(folder) = folders.pop() {
            for entry in still_there(fs::read_dir(folder))?.into_iter().flatten() {
                let Some(entry) = still_there(entry)? else {
                    break;
                };
                let Some(data) = still_there(entry.metadata())? else {
                    continue;
                };
                (files, bytes) = (files + 1, bytes + data.len());
                if files > MOST_FILES || bytes > most_bytes {
                    return Ok(false);
                }
                folders.extend(data.is_dir().then(|| entry.path()));
            }
        }
        Ok(true)
    }

    /// A file that is mapped into memory takes disk space, even after it is deleted and closed.
    fn maps_a_deleted_file(&self, process: u32) -> bool {
        let threads = fs::read_dir(format!("/proc/{process}/task"));
        let mut maps = threads
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|thread| {
                // A thread that has ended lists no mapped files.
                fs::read(thread.path().join("maps"))
                    .ok()
                    .filter(|maps| !maps.is_empty())
            });
        let folder = self
            .folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let is_hidden = |line: &str| line.ends_with("(deleted)") && line.contains(&*folder);
        String::from_utf8_lossy(&maps.next().unwrap_or_default())
            .lines()
            .any(is_hidden)
    }

    /// A sentence on the limit that it has exceeded, if any. `process` is its id while it runs.
    pub fn violation(&self, process: Option<u32>) -> Option<String> {
        let tasks = process.and_then(|id| fs::metadata(format!("/proc/{id}/task")).ok());
        // A folder has two links, and one more for each folder in it.
        if self.phase == Phase::Run && tasks.is_some_and(|tasks| tasks.nlink() > MOST_THREADS + 2) {
            return Some(format!("It ran more than {MOST_THREADS} threads at once."));
        }
        if self.phase == Phase::Run && process.is_some_and(|id| self.maps_a_deleted_file(id)) {
            return Some("It kept a deleted file mapped into its memory.".into());
        }
        let megabytes = match self.phase {
            Phase::Compile => 512,
            Phase::Run => 64,
        };
        let within = self.disk_is_within(megabytes << 20);
        (!within.unwrap_or(false))
            .then(|| format!("It wrote more than {MOST_FILES} files, or more than {megabytes} MB."))
    }
}

/// The process may delete a file while we count its files.
fn still_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        result => result.map(Some),
    }
}
