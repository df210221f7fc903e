//! Landlock's three system calls. The crate of that name would lengthen a learner's first build.

use std::{
    fs::File,
    io,
    os::{
        fd::{AsRawFd, FromRawFd, OwnedFd},
        unix::fs::OpenOptionsExt,
    },
    path::Path,
    ptr,
};

use super::errno::succeeded;

// The rights, numbered as in the kernel's `landlock.h`.
const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_FOLDER: u64 = 1 << 3;
const REMOVE_FOLDER: u64 = 1 << 4;
const REMOVE_FILE: u64 = 1 << 5;
const MAKE_FOLDER: u64 = 1 << 7;
const MAKE_FILE: u64 = 1 << 8;
const MOVE: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;

pub const READ: u64 = EXECUTE | READ_FILE | READ_FOLDER;
pub const EDIT: u64 = READ_FILE | WRITE_FILE | TRUNCATE;
/// All that can be done with plain files and folders, except to run them.
pub const OWN: u64 =
    EDIT | READ_FOLDER | MAKE_FILE | MAKE_FOLDER | REMOVE_FILE | REMOVE_FOLDER | MOVE;

/// The kernel's version of Landlock, if it has one.
pub fn version() -> Option<u32> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag, the pointer has to be null.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            ptr::null::<u64>(),
            0_usize,
            ASK_VERSION,
        )
    };
    version.try_into().ok()
}

/// Denies every right that `version` knows, until it is allowed.
pub struct Ruleset {
    file: OwnedFd,
    known: u64,
}

impl Ruleset {
    pub fn new(version: u32) -> io::Result<Self> {
        let rights = match version {
            ..=1 => 13,
            2 => 14,
            3 | 4 => 15,
            5.. => 16,
        };
        let known: u64 = (1 << rights) - 1;
        // SAFETY: the struct's first version is this one number. The result is ours to close.
        let file = unsafe {
            let size = size_of_val(&known);
            let file = libc::syscall(libc::SYS_landlock_create_ruleset, &raw const known, size, 0);
            succeeded(file)?;
            OwnedFd::from_raw_fd(file as _)
        };
        Ok(Self { file, known })
    }

    /// Grants `rights` at and below `path`, if that is there.
    pub fn allow(&self, path: &Path, rights: u64) -> io::Result<()> {
        #[repr(C, packed)]
        struct PathBeneath(u64, i32);
        const PATH_BENEATH: u32 = 1;

        let mut options = File::options();
        let Ok(place) = options.read(true).custom_flags(libc::O_PATH).open(path) else {
            return Ok(());
        };
        let possible = match place.metadata()?.is_dir() {
            true => self.known,
            false => self.known & (EXECUTE | EDIT),
        };
        let rule = PathBeneath(rights & possible, place.as_raw_fd());
        let ruleset = self.file.as_raw_fd();
        // SAFETY: `rule` is the struct of this kind of rule, and both files are open.
        succeeded(unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                ruleset,
                PATH_BENEATH,
                &raw const rule,
                0,
            )
        })
    }

    /// Applies the rules to this process, and to all that it starts.
    pub fn enforce(&self) -> io::Result<()> {
        let ruleset = self.file.as_raw_fd();
        // SAFETY: takes no pointer.
        succeeded(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })
    }
}
