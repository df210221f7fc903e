//! Runs a process under limits, and keeps a bounded part of what it prints.

use std::{
    fmt,
    io::{self, Read},
    process::Command,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use crate::{
    Guard,
    platform::{self, Family},
};

const POLL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time, so that a busy machine fails nobody.
    pub cpu_seconds: u64,
    /// Ends a process that sleeps or waits. On Linux, time spent queueing for a core is not counted.
    pub wall_seconds: u64,
    pub memory_bytes: u64,
    /// The size of any one file that it writes.
    pub file_bytes: u64,
    /// How much of its output is kept. Printing more is no fault.
    pub output_bytes: usize,
}

impl Limits {
    pub const STEP: Self = Self {
        cpu_seconds: 5,
        wall_seconds: 20,
        memory_bytes: 512 << 20,
        file_bytes: 16 << 20,
        output_bytes: 8 << 10,
    };

    pub const COMPILER: Self = Self {
        cpu_seconds: 30,
        wall_seconds: 120,
        memory_bytes: 3 << 30,
        file_bytes: 512 << 20,
        output_bytes: 1 << 20,
    };
}

/// The error of a check that was called off.
#[derive(Debug)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the check was cancelled")
    }
}

impl std::error::Error for Cancelled {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Code(i32),
    OutOfCpu,
    Stalled,
    OutOfMemory,
    StackOverflow,
    #[cfg_attr(
        windows,
        expect(dead_code, reason = "Windows has no limit on file size")
    )]
    FileTooLarge,
    Killed(String),
    /// Past a limit of the sandbox, with a sentence that says which.
    Breach(String),
}

pub(crate) struct Ended {
    pub exit: Exit,
    /// Standard output and error together, without the middle if there was too much.
    pub output: String,
    pub bytes_printed: usize,
}

#[derive(Default)]
struct Capture {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: usize,
}

impl Capture {
    fn add(&mut self, bytes: &[u8], half: usize) {
        self.total += bytes.len();
        let (head, tail) = bytes.split_at((half - self.head.len()).min(bytes.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        self.tail.drain(..self.tail.len().saturating_sub(half));
    }

    fn text(&self) -> String {
        let whole = self.head.len() + self.tail.len() == self.total;
        let gap = if whole { "" } else { "\n…\n" };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), &self.tail].concat()).into()
    }
}

pub(crate) fn run(
    mut command: Command,
    limits: &Limits,
    guard: Option<&dyn Guard>,
    ensure_wanted: &dyn Fn() -> Result<()>,
) -> Result<Ended> {
    ensure_wanted()?;
    let breach = |process| guard?.breach(process).map(Exit::Breach);
    let (mut reader, writer) = io::pipe()?;
    command.stdout(writer.try_clone()?).stderr(writer);
    let mut family = Family::spawn(&mut command, limits)
        .with_context(|| format!("could not start {}", command.get_program().display()))?;
    // The command holds the pipe's writing end, which would keep it from ever closing.
    drop(command);

    let capture = Arc::new(Mutex::new(Capture::default()));
    let (open, closed) = mpsc::channel::<()>();
    let (shared, half) = (Arc::clone(&capture), limits.output_bytes / 2);
    thread::spawn(move || {
        let _open = open;
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            let mut capture = shared.lock().unwrap_or_else(PoisonError::into_inner);
            capture.add(&buffer[..count], half);
        }
    });

    let (started, wall) = (Instant::now(), Duration::from_secs(limits.wall_seconds));
    let mut nap = Duration::from_micros(100);
    let exit = loop {
        // The pipe closes as the process ends, which wakes us at once.
        if closed.recv_timeout(POLL) == Err(RecvTimeoutError::Disconnected) {
            thread::sleep(nap);
            nap = POLL.min(2 * nap);
        }
        if let Some(status) = family.child.try_wait()? {
            break breach(None).unwrap_or_else(|| platform::how_it_ended(status));
        }
        ensure_wanted()?;
        let process = family.child.id();
        if let Some(exit) = family.overran(limits).or_else(|| breach(Some(process))) {
            break exit;
        }
        if started.elapsed() > wall && started.elapsed() > wall + family.time_kept_waiting() {
            break Exit::Stalled;
        }
    };
    drop(family);
    let _ = closed.recv_timeout(Duration::from_secs(2));

    let capture = capture.lock().unwrap_or_else(PoisonError::into_inner);
    let output = capture.text();
    let exit = match exit {
        Exit::Killed(_) if output.contains("memory allocation of ") => Exit::OutOfMemory,
        exit => exit,
    };
    Ok(Ended {
        exit,
        output,
        bytes_printed: capture.total,
    })
}
