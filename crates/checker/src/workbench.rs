//! Where, and under what limits, answers are compiled and run.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, atomic::AtomicBool},
};

use anyhow::{Context, Result};
use plumbing::{cores, files};
use tempfile::TempDir;

use crate::{Kit, Limits, platform, process};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Compile,
    Run,
}

/// A sandbox around the compiler and the answer's processes.
pub trait Confinement: Send + Sync {
    /// Restricts `command`, which has its program, arguments and variables already. It needs to
    /// write in `scratch` alone.
    fn confine(
        &self,
        command: &mut Command,
        phase: Phase,
        scratch: &Path,
    ) -> Result<Box<dyn Guard>>;
}

/// Watches one confined process, and is dropped once that has ended.
pub trait Guard {
    /// A sentence on the limit that it is past, if any. `process` is its id while it runs.
    fn breach(&self, process: Option<u32>) -> Option<String>;
}

#[derive(Clone)]
pub struct Workbench {
    pub kit: Kit,
    /// The folder that scratch folders are made in.
    pub scratch: PathBuf,
    /// A lasting folder to compile in, where rustc keeps its work for the next edit. The caller
    /// sees to it that one answer at a time is compiled and run there.
    pub incremental: Option<PathBuf>,
    pub confinement: Option<Arc<dyn Confinement>>,
    pub compiler_limits: Limits,
    pub step_limits: Limits,
    /// How many of one answer's steps run at a time.
    pub jobs: usize,
    /// Whether `main` is run too, and errors are traced to their lines. No status depends on it.
    pub thorough: bool,
    /// Once set, running processes are ended and calls fail with [`Cancelled`](crate::Cancelled).
    pub cancel: Arc<AtomicBool>,
}

impl Workbench {
    /// For one's own answers: the usual limits, and no sandbox.
    pub fn new(kit: Kit, scratch: PathBuf) -> Self {
        Self {
            kit,
            scratch,
            incremental: None,
            confinement: None,
            compiler_limits: Limits::COMPILER,
            step_limits: Limits::STEP,
            jobs: cores(),
            thorough: true,
            cancel: Arc::default(),
        }
    }

    /// For programs that are used once, and of which only statuses are wanted.
    pub fn brief(&self) -> Self {
        Self {
            incremental: None,
            thorough: false,
            ..self.clone()
        }
    }

    pub(crate) fn new_scratch(&self) -> Result<TempDir> {
        files::create_folder(&self.scratch)?;
        let folder = tempfile::Builder::new()
            .prefix("run-")
            .tempdir_in(&self.scratch);
        folder.with_context(|| format!("could not write in {}", self.scratch.display()))
    }

    pub(crate) fn execute(
        &self,
        mut command: Command,
        phase: Phase,
        scratch: &Path,
        limits: &Limits,
    ) -> Result<process::Ended> {
        command.current_dir(scratch);
        // Limits come first: a confined process may no longer set them.
        platform::limit(&mut command, limits);
        let guard = match &self.confinement {
            Some(confinement) => Some(confinement.confine(&mut command, phase, scratch)?),
            None => None,
        };
        process::run(command, limits, guard.as_deref(), &self.cancel)
    }
}
