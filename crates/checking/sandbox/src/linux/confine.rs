//! Sets a command to start inside the sandbox.

use std::{
    env,
    fs::{self, Permissions},
    io,
    os::unix::{self, fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use anyhow::{Context, Result, ensure};

use super::{
    errno::succeeded,
    landlock::{self, Ruleset},
    monitor::Monitor,
    seccomp::Filters,
};
use crate::policy::{Isolation, Phase, Policy};

const PATH: [&str; 3] = ["/usr/bin", "/bin", "/usr/local/bin"];
/// A program may open these and no other library. If it could open a whole folder, a run on hidden
/// data could record its seed in the files' access times, for a later run to read.
const C_LIBRARIES: [&str; 7] = [
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
];
const NOBODY: u32 = 65534;

/// `None` if this kernel does not have Landlock.
pub fn landlock() -> Option<Isolation> {
    landlock::version().map(Isolation::Landlock)
}

/// For root on a kernel without Landlock. It closes the `private` folders to all but their owner.
pub fn as_another_user(private: &[&Path]) -> Result<Isolation> {
    // SAFETY: takes no pointer.
    let is_root = unsafe { libc::geteuid() } == 0;
    ensure!(
        is_root,
        "there is no sandbox here: without Landlock, the autograder must run as root"
    );
    for folder in private {
        fs::set_permissions(folder, Permissions::from_mode(0o700))
            .with_context(|| format!("could not protect {}", folder.display()))?;
    }
    Ok(Isolation::AnotherUser)
}

/// `command` has its program, arguments and variables already. It may write in `folder` only.
pub fn confine(policy: &Policy, command: &mut Command, folder: &Path) -> Result<Monitor> {
    let program = PathBuf::from(command.get_program());
    if policy.phase == Phase::Run {
        make_executable(&program)?;
    }
    let ruleset = match policy.isolation {
        Isolation::Landlock(version) => Some(ruleset(policy, version, &program, folder)?),
        Isolation::AnotherUser => {
            unix::fs::chown(folder, Some(NOBODY), Some(NOBODY))?;
            command.uid(NOBODY).gid(NOBODY);
            None
        }
    };
    own_variables_only(command);
    let linker_folder = policy.linker.as_deref().and_then(Path::parent);
    let path = PATH.map(Path::new).into_iter().chain(linker_folder);
    command
        .env("PATH", env::join_paths(path)?)
        .env("TMPDIR", folder);
    // Otherwise each thread reserves a heap of its own, out of the address space.
    command.env("MALLOC_ARENA_MAX", "1");

    // The usual limit on memory does not count shared mappings and stacks. The limit on open files
    // bounds the disk space that it can hold in files which it has deleted.
    let (address_space, open_files) = match policy.phase {
        Phase::Compile => (16 << 30, 1024),
        Phase::Run => (768 << 20, 32),
    };
    let monitor = Monitor::new(policy.phase, folder)?;
    let parent_pipe = monitor.parent_pipe();
    let mut filters = Filters::of(policy.phase)?;
    let enter = move || {
        parent_pipe.kill_group_on_close()?;
        give_up_privileges()?;
        for (resource, most) in [
            (libc::RLIMIT_AS, address_space),
            (libc::RLIMIT_NOFILE, open_files),
        ] {
            let limit = libc::rlimit {
                rlim_cur: most,
                rlim_max: most,
            };
            // SAFETY: `limit` outlives the call. It fails only if a stricter limit is set.
            unsafe { libc::setrlimit(resource, &limit) };
        }
        // Landlock does not apply to files that are already open, such as those that we inherited.
        let (first, last, flags) = (3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
        // SAFETY: takes no pointer.
        let closed = unsafe { libc::syscall(libc::SYS_close_range, first, last, flags) };
        if let Some(ruleset) = &ruleset {
            succeeded(closed)?;
            ruleset.enforce()?;
        }
        filters.apply()
    };
    // SAFETY: the closure only makes system calls: it neither allocates nor locks.
    unsafe { command.pre_exec(enter) };
    Ok(monitor)
}

fn ruleset(policy: &Policy, version: u32, program: &Path, folder: &Path) -> Result<Ruleset> {
    static LIBRARIES: LazyLock<Vec<PathBuf>> = LazyLock::new(c_libraries);
    let ruleset = Ruleset::new(version).context("Landlock is not available")?;
    for path in policy.readable_paths().iter().chain(&*LIBRARIES) {
        ruleset.allow(path, landlock::READ)?;
    }
    ruleset.allow(program, landlock::READ)?;
    ruleset.allow("/dev/null".as_ref(), landlock::EDIT)?;
    ruleset.allow(folder, landlock::OWN)?;
    Ok(ruleset)
}

/// GNU ld does this itself at its end, but a confined process cannot change a file's mode.
fn make_executable(program: &Path) -> Result<()> {
    let data = program.symlink_metadata();
    if let Ok(data) = data
        && data.is_file()
        && data.permissions().mode() & 0o100 == 0
    {
        fs::set_permissions(
            program,
            Permissions::from_mode(data.permissions().mode() | 0o111),
        )
        .with_context(|| format!("could not make {} executable", program.display()))?;
    }
    Ok(())
}

/// The loader and the C libraries, found beside those that we run with.
fn c_libraries() -> Vec<PathBuf> {
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let mut libraries = Vec::new();
    for mapped in maps
        .lines()
        .filter_map(|line| Some(Path::new(&line[line.find('/')?..])))
    {
        let name = mapped.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with("ld-") {
            libraries.push(mapped.into());
        } else if name.starts_with("libc") || name.starts_with("libgcc_s") {
            libraries.extend(C_LIBRARIES.map(|library| mapped.with_file_name(library)));
        }
    }
    libraries.sort();
    libraries.dedup();
    libraries
}

/// Keeps the variables that were set on `command`, and none of the instructor's.
fn own_variables_only(command: &mut Command) {
    let set = command
        .get_envs()
        .filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
    let set: Vec<_> = set.collect();
    command.env_clear().envs(set);
}

/// Root keeps one capability, to pass through folders that others own. Landlock still applies to it.
fn give_up_privileges() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const DAC_OVERRIDE: u32 = 1 << 1;
    let mut header = [VERSION_3, 0];
    // Effective, permitted and inheritable, for the low 32 capabilities and then the high.
    let mut held = [0_u32; 6];
    // SAFETY: both arrays are laid out as the structs of this version, and outlive the calls.
    unsafe {
        succeeded(libc::syscall(
            libc::SYS_capget,
            header.as_mut_ptr(),
            held.as_mut_ptr(),
        ))?;
        let kept = [held[0] & DAC_OVERRIDE, held[1] & DAC_OVERRIDE, 0, 0, 0, 0];
        succeeded(libc::syscall(
            libc::SYS_capset,
            header.as_mut_ptr(),
            kept.as_ptr(),
        ))?;
        succeeded(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    }
}
