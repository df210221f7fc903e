//! Processes on Windows.

use std::{
    io, mem,
    os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle},
    process::{Child, Command, ExitStatus},
    ptr,
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use windows_sys::Win32::{
    Foundation::{STATUS_ACCESS_VIOLATION, STATUS_STACK_OVERFLOW},
    System::JobObjects::*,
};

use crate::limits::{Exit, Limits};

/// The variable that `env::temp_dir` reads first.
pub const TEMPORARY_FOLDER: &str = "TMP";

/// A process and those that it starts. Closing the job ends them all, also if we are killed.
pub struct ProcessGroup {
    pub child: Child,
    job: OwnedHandle,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command, memory_bytes: u64) -> io::Result<Self> {
        // Linkers share one `mspdbsrv.exe`, which would end with the job of the first, and fail the
        // rest. Given a name of its own, each linker starts its own.
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        let name = format!("polylings_{}_{number}", std::process::id());
        command.env("_MSPDBSRV_ENDPOINT_", name);
        // SAFETY: both arguments may be null, and the result is ours to close.
        let job =
            unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut rules = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        rules.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_JOB_MEMORY;
        rules.JobMemoryLimit = usize::try_from(memory_bytes).unwrap_or(usize::MAX);
        let group = Self {
            child: command.spawn()?,
            job,
        };
        let job = group.job.as_raw_handle();
        // SAFETY: both handles are open, and `rules` is the struct of this class, with its size.
        // Joining fails if the child has ended already, and then there is nothing to limit.
        unsafe {
            let (class, size) = (JobObjectExtendedLimitInformation, mem::size_of_val(&rules));
            if SetInformationJobObject(job, class, (&raw const rules).cast(), size as u32) == 0 {
                return Err(io::Error::last_os_error());
            }
            AssignProcessToJobObject(job, group.child.as_raw_handle());
        }
        Ok(group)
    }

    /// Windows does not report this.
    pub fn time_queued(&self) -> Duration {
        Duration::ZERO
    }

    /// Whether the job is past its CPU time. A job's own time limit would leave out kernel time.
    pub fn exceeded_limit(&self, limits: &Limits) -> Option<Exit> {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the handle is open, and `used` is the struct of this class, with its size.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut used).cast(),
                mem::size_of_val(&used) as u32,
                ptr::null_mut(),
            );
        }
        let seconds = (used.TotalUserTime + used.TotalKernelTime) / 10_000_000;
        (seconds as u64 >= limits.cpu_seconds).then_some(Exit::OutOfCpu)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// These two have nothing to prepare, since the process joins its job after it has started.
pub fn in_new_group(_: &mut Command) {}
pub fn limit(_: &mut Command, _: &Limits) {}

pub fn how_it_ended(status: ExitStatus) -> Exit {
    match status.code().unwrap_or(-1) {
        STATUS_STACK_OVERFLOW | STATUS_ACCESS_VIOLATION => Exit::StackOverflow,
        code if code < 0 => Exit::Killed(status.to_string()),
        code => Exit::Code(code),
    }
}
