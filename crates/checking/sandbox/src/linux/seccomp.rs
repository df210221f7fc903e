//! The system calls that a confined process may make. Any other fails as "not implemented".
//!
//! What is left out matters most: sockets, signals to others, tracing, new sessions, System V
//! IPC, and changes to a file's attributes, which Landlock does not see.

use std::{collections::BTreeMap, env, io, sync::OnceLock};

use anyhow::{Context, Result};
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::policy::Phase;

/// Stands for the process's own id, which is not known until it has been forked.
const OWN_ID: c_int = 0x7fff_1d1d;
const WHOLE: c_int = -1;

#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_ppoll,
    SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_brk,
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_restart_syscall, SYS_getrandom, SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_execve, SYS_exit, SYS_exit_group, SYS_uname, SYS_getrusage, SYS_getppid,
    SYS_unlinkat, SYS_renameat2, SYS_chdir, SYS_fchdir, SYS_dup, SYS_dup3,
    // `renameat`, which `libc` does not name here.
    #[cfg(target_arch = "aarch64")] 38,
    #[cfg(target_arch = "x86_64")] SYS_renameat,
    #[cfg(target_arch = "x86_64")] SYS_dup2,
    #[cfg(target_arch = "x86_64")] SYS_rename,
    #[cfg(target_arch = "x86_64")] SYS_rmdir,
    #[cfg(target_arch = "x86_64")] SYS_unlink,
    #[cfg(target_arch = "x86_64")] SYS_access,
    #[cfg(target_arch = "x86_64")] SYS_arch_prctl,
    #[cfg(target_arch = "x86_64")] SYS_lstat,
    #[cfg(target_arch = "x86_64")] SYS_poll,
    #[cfg(target_arch = "x86_64")] SYS_readlink,
    #[cfg(target_arch = "x86_64")] SYS_stat,
];

/// The compiler starts the linker.
#[rustfmt::skip]
const TO_COMPILE: &[c_long] = &[
    SYS_clone, SYS_wait4, SYS_waitid, SYS_pipe2, SYS_socketpair, SYS_recvfrom, SYS_recvmsg,
    SYS_umask, SYS_sysinfo, SYS_fstatfs, SYS_statfs,
    #[cfg(target_arch = "x86_64")] SYS_pipe,
    #[cfg(target_arch = "x86_64")] SYS_vfork,
];

/// These succeed, and do nothing. Landlock would let them reach files that are not the process's
/// own, but `fs::copy` and some linkers give up if they fail.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_flock,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
];
/// A thread with its own table of open files could have more files open than the limit.
const THREAD: c_int = CLONE_THREAD | CLONE_FILES;

/// Each entry allows a call whose argument of this index, under this mask, has this value.
#[allow(clippy::single_element_loop, reason = "Arm has only the newer calls")]
fn conditional(phase: Phase) -> Vec<(c_long, u8, c_int, c_int)> {
    // Before Linux 6.2, Landlock lets a file be truncated by opening it without write access.
    // A file without a name would not be counted in the disk space that the process uses.
    let nameless = O_TMPFILE & !O_DIRECTORY;
    let mut allowed = Vec::new();
    for (call, flags) in [
        (SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1),
    ] {
        allowed.extend([
            (call, flags, O_ACCMODE | nameless | O_TRUNC, O_RDONLY),
            (call, flags, O_ACCMODE | nameless, O_WRONLY),
            (call, flags, O_ACCMODE | nameless, O_RDWR),
        ]);
    }
    // We have to be able to look into a folder, and to delete it.
    for (call, mode) in [
        (SYS_mkdirat, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_mkdir, 1),
    ] {
        allowed.push((call, mode, 0o700, 0o700));
    }
    let harmless = [F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC];
    allowed.extend(harmless.map(|command| (SYS_fcntl, 1, WHOLE, command)));
    allowed.extend([MADV_DONTNEED, MADV_FREE].map(|advice| (SYS_madvise, 2, WHOLE, advice)));
    allowed.extend([
        (SYS_prctl, 0, WHOLE, PR_SET_NAME),
        // So that `abort` works.
        (SYS_tgkill, 0, WHOLE, OWN_ID),
        (SYS_kill, 0, WHOLE, OWN_ID),
        match phase {
            Phase::Compile => (SYS_ioctl, 1, WHOLE, FIONBIO as c_int),
            // Threads, and no other process.
            Phase::Run => (SYS_clone, 0, THREAD, THREAD),
        },
    ]);
    allowed
}

fn allowed(phase: Phase) -> Result<BTreeMap<c_long, Vec<SeccompRule>>> {
    let extra = if phase == Phase::Compile {
        TO_COMPILE
    } else {
        &[]
    };
    let mut rules: BTreeMap<_, _> = ALWAYS
        .iter()
        .chain(extra)
        .chain(IGNORED)
        .map(|&call| (call, vec![]))
        .collect();
    let masked = |index, mask: c_int, value: c_int| {
        let operation = SeccompCmpOp::MaskedEq(u64::from(mask as u32));
        SeccompCondition::new(
            index,
            SeccompCmpArgLen::Dword,
            operation,
            u64::from(value as u32),
        )
    };
    for (call, index, mask, value) in conditional(phase) {
        let rule = SeccompRule::new(vec![masked(index, mask, value)?])?;
        rules.entry(call).or_default().push(rule);
    }
    // A process may read its own limits, and set none.
    let nothing_new = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)?;
    let own_limits = SeccompRule::new(vec![masked(0, WHOLE, 0)?, nothing_new])?;
    rules.insert(SYS_prlimit64, vec![own_limits]);
    Ok(rules)
}

/// A filter has only one action for the calls that it names. So one ignores calls, and one refuses.
#[derive(Clone)]
pub struct Filters([BpfProgram; 2]);

impl Filters {
    pub fn of(phase: Phase) -> Result<Self> {
        static MADE: [OnceLock<Filters>; 2] = [const { OnceLock::new() }; 2];
        let made = &MADE[phase as usize];
        if let Some(filters) = made.get() {
            return Ok(filters.clone());
        }
        let processor = env::consts::ARCH.try_into();
        let processor = processor.context("there is no sandbox for this kind of processor")?;
        use SeccompAction::{Allow, Errno};
        let ignored = IGNORED.iter().map(|&call| (call, vec![])).collect();
        let filters = Self([
            SeccompFilter::new(ignored, Allow, Errno(0), processor)?.try_into()?,
            SeccompFilter::new(allowed(phase)?, Errno(ENOSYS as u32), Allow, processor)?
                .try_into()?,
        ]);
        Ok(made.get_or_init(|| filters).clone())
    }

    /// Applies the filters to this process, and to all that it starts.
    pub fn apply(&mut self) -> io::Result<()> {
        for filter in &mut self.0 {
            for instruction in filter.iter_mut().filter(|it| it.k == OWN_ID as u32) {
                instruction.k = std::process::id();
            }
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }
}
