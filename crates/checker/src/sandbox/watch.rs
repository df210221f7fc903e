//! Limits that the kernel does not keep for one process: threads, the disk, and our own lifetime.

use std::{
    fs,
    io::{self, ErrorKind, PipeReader, PipeWriter},
    os::{
        fd::{AsRawFd, RawFd},
        unix::fs::MetadataExt,
    },
    path::{Path, PathBuf},
};

use super::succeeded;
use crate::{Guard, Phase};

/// The kernel's own limit is for each user, and spares root.
const MOST_THREADS: u64 = 64;
const MOST_FILES: u64 = 200;
/// The same on every processor that the sandbox runs on, but missing from `libc`.
const F_SETSIG: libc::c_int = 10;

pub struct Watch {
    phase: Phase,
    scratch: PathBuf,
    pipe: (PipeReader, PipeWriter),
}

/// A pipe that only we hold. However we end, the kernel closes it, and then kills the process
/// group that was tied to it.
#[derive(Clone, Copy)]
pub struct Lifeline([RawFd; 2]);

impl Lifeline {
    /// Ties the calling process's group. Both ends are set, since either may be closed first.
    pub fn tie(self) -> io::Result<()> {
        for end in self.0 {
            // SAFETY: none of these takes a pointer, and the watch keeps both ends open.
            unsafe {
                succeeded(libc::fcntl(end, libc::F_SETOWN, -libc::getpid()))?;
                succeeded(libc::fcntl(end, F_SETSIG, libc::SIGKILL))?;
                succeeded(libc::fcntl(end, libc::F_SETFL, libc::O_ASYNC))?;
            }
        }
        Ok(())
    }
}

impl Watch {
    pub fn new(phase: Phase, scratch: &Path) -> io::Result<Self> {
        Ok(Self {
            phase,
            scratch: scratch.into(),
            pipe: io::pipe()?,
        })
    }

    pub fn lifeline(&self) -> Lifeline {
        Lifeline([self.pipe.0.as_raw_fd(), self.pipe.1.as_raw_fd()])
    }

    fn disk_is_within(&self, most_bytes: u64) -> io::Result<bool> {
        let (mut files, mut bytes) = (0, 0);
        let mut folders = vec![self.scratch.clone()];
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

    /// A file that is mapped stays on the disk, though it is deleted and closed.
    fn maps_a_deleted_file(&self, process: u32) -> bool {
        let threads = fs::read_dir(format!("/proc/{process}/task"));
        let mut maps = threads
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|thread| {
                // A thread that has ended shows none.
                fs::read(thread.path().join("maps"))
                    .ok()
                    .filter(|maps| !maps.is_empty())
            });
        let folder = self
            .scratch
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let is_hidden = |line: &str| line.ends_with("(deleted)") && line.contains(&*folder);
        String::from_utf8_lossy(&maps.next().unwrap_or_default())
            .lines()
            .any(is_hidden)
    }
}

/// Files are deleted as we count them.
fn still_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        result => result.map(Some),
    }
}

impl Guard for Watch {
    fn breach(&self, process: Option<u32>) -> Option<String> {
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
