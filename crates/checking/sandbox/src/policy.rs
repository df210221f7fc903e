//! What a confined process is allowed.

use std::path::PathBuf;

/// What keeps a process away from the files that are not its own.
#[derive(Clone, Copy)]
pub enum Isolation {
    /// With its version. The filter on system calls covers what the early versions lack.
    Landlock(u32),
    AnotherUser,
}

/// A compiler may start the linker. A compiled answer may start no program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Compile,
    Run,
}

#[derive(Clone)]
pub struct Policy {
    pub isolation: Isolation,
    pub phase: Phase,
    /// What it may read, besides its own folder and the system files that its phase needs.
    pub readable: Vec<PathBuf>,
    /// The linker, which may be outside the system's folders.
    pub linker: Option<PathBuf>,
}

/// Where the system's linker and its libraries are.
const LINKER_FOLDERS: [&str; 10] = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/libexec",
];

impl Policy {
    /// All that it may read, except its own folder and the C libraries.
    pub fn readable_paths(&self) -> Vec<PathBuf> {
        let system: &[&str] = match self.phase {
            Phase::Compile => &LINKER_FOLDERS,
            Phase::Run => &["/dev/urandom"],
        };
        let mut paths = self.readable.clone();
        paths.extend(self.linker.clone());
        paths.extend(system.iter().map(PathBuf::from));
        paths.push("/etc/ld.so.cache".into());
        paths
    }
}
