//! Runs a process under limits, and keeps a bounded part of what it prints.

use std::{
    io::{self, Read},
    path::Path,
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
    cancel::Cancel,
    isolation::confine,
    limits::{Exit, Limits},
    platform::{self, ProcessGroup},
    policy::Policy,
};

const POLL: Duration = Duration::from_millis(10);

pub struct Ended {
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

/// Starts `command` without limits. It ends, with all that it started, when the result is dropped.
pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
    platform::in_new_group(command);
    ProcessGroup::spawn(command, u64::MAX)
}

/// Runs `command` in `folder` until it ends, confined by `policy` if there is one.
pub fn run(
    mut command: Command,
    folder: &Path,
    limits: &Limits,
    policy: Option<&Policy>,
    cancel: &Cancel,
) -> Result<Ended> {
    cancel.check()?;
    command
        .current_dir(folder)
        .env(platform::TEMPORARY_FOLDER, folder);
    // The limits come first, since a confined process may no longer set them.
    platform::in_new_group(&mut command);
    platform::limit(&mut command, limits);
    let monitor = policy.map(|policy| confine(policy, &mut command, folder));
    let monitor = monitor.transpose()?;
    let violation = |process| monitor.as_ref()?.violation(process).map(Exit::Violation);
    let (mut reader, writer) = io::pipe()?;
    command.stdout(writer.try_clone()?).stderr(writer);
    let mut group = ProcessGroup::spawn(&mut command, limits.memory_bytes)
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
    let mut pause = Duration::from_micros(100);
    let exit = loop {
        // The pipe closes as the process ends, which wakes us at once.
        if closed.recv_timeout(POLL) == Err(RecvTimeoutError::Disconnected) {
            thread::sleep(pause);
            pause = POLL.min(2 * pause);
        }
        if let Some(status) = group.child.try_wait()? {
            break violation(None).unwrap_or_else(|| platform::how_it_ended(status));
        }
        cancel.check()?;
        let process = group.child.id();
        if let Some(exit) = group
            .exceeded_limit(limits)
            .or_else(|| violation(Some(process)))
        {
            break exit;
        }
        if started.elapsed() > wall && started.elapsed() > wall + group.time_queued() {
            break Exit::Stalled;
        }
    };
    drop(group);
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
