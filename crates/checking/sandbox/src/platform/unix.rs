//! Processes on Linux and macOS.

use std::{
    fs, io,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Command, ExitStatus},
    time::Duration,
};

use crate::limits::{Exit, Limits};

/// The variable that `env::temp_dir` reads first.
pub const TEMPORARY_FOLDER: &str = "TMPDIR";

/// Sets `command` to start in a process group of its own.
pub fn in_new_group(command: &mut Command) {
    command.process_group(0);
    // Such a group does not get the terminal's Ctrl+C, so it has to end when we end.
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call, which takes no pointer.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

pub fn limit(command: &mut Command, limits: &Limits) {
    let limits = *limits;
    let restrict = move || {
        let cpu = limits.cpu_seconds;
        for (resource, soft, hard) in [
            (libc::RLIMIT_CPU, cpu, cpu + 1),
            (libc::RLIMIT_DATA, limits.memory_bytes, limits.memory_bytes),
            (libc::RLIMIT_FSIZE, limits.file_bytes, limits.file_bytes),
            (libc::RLIMIT_CORE, 0, 0),
        ] {
            let limit = libc::rlimit {
                rlim_cur: soft as libc::rlim_t,
                rlim_max: hard as libc::rlim_t,
            };
            // SAFETY: `limit` outlives the call. It fails only if a stricter limit is set.
            unsafe { libc::setrlimit(resource, &limit) };
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls: it neither allocates nor locks.
    unsafe { command.pre_exec(restrict) };
}

/// A process and those that it starts. Dropping this ends them all.
pub struct ProcessGroup {
    pub child: Child,
}

impl ProcessGroup {
    /// `command` has been through [`in_new_group`].
    pub fn spawn(command: &mut Command, _memory_bytes: u64) -> io::Result<Self> {
        let child = command.spawn()?;
        Ok(Self { child })
    }

    /// How long the process has been ready to run while the cores were busy. Zero without `/proc`.
    pub fn time_queued(&self) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id()));
        let waits = threads
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|thread| {
                let statistics = fs::read_to_string(thread.path().join("schedstat")).ok()?;
                statistics.split(' ').nth(1)?.parse().ok()
            });
        Duration::from_nanos(waits.max().unwrap_or(0))
    }

    /// Whether the process is past a limit that the system does not enforce by itself.
    pub fn exceeded_limit(&self, limits: &Limits) -> Option<Exit> {
        (self.unlimited_memory_in_use() > limits.memory_bytes).then_some(Exit::OutOfMemory)
    }

    #[cfg(not(target_os = "macos"))]
    fn unlimited_memory_in_use(&self) -> u64 {
        0
    }

    /// macOS does not count mapped memory against `RLIMIT_DATA`.
    #[cfg(target_os = "macos")]
    fn unlimited_memory_in_use(&self) -> u64 {
        // SAFETY: the struct is all integers, and is the one that this version fills in.
        unsafe {
            let mut usage: libc::rusage_info_v0 = std::mem::zeroed();
            let id = self.child.id() as libc::c_int;
            libc::proc_pid_rusage(id, libc::RUSAGE_INFO_V0, (&raw mut usage).cast());
            usage.ri_phys_footprint
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // SAFETY: takes no pointer. The group is the one made for this child.
        unsafe { libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL) };
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn how_it_ended(status: ExitStatus) -> Exit {
    match status.signal() {
        None => Exit::Code(status.code().unwrap_or(-1)),
        Some(libc::SIGXCPU) => Exit::OutOfCpu,
        Some(libc::SIGXFSZ) => Exit::FileTooLarge,
        Some(libc::SIGSEGV | libc::SIGBUS) => Exit::StackOverflow,
        Some(_) => Exit::Killed(status.to_string()),
    }
}
