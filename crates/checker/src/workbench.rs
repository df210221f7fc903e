//! Where, and under what limits, answers are compiled and run.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use plumbing::{cores, files};
use record::{MAIN, STEP_VARIABLE};
use tempfile::TempDir;

use crate::{Cancelled, Kit, Limits, PrivatePaths, Verdict, platform, process};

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

type Listener = dyn Fn(&Verdict) + Send + Sync;

#[derive(Clone)]
pub struct Workbench {
    pub kit: Kit,
    /// The folder that scratch folders are made in.
    pub scratch: PathBuf,
    /// A lasting folder to compile in, where rustc keeps its work for the next edit. The caller
    /// sees to it that one answer at a time is compiled and run there.
    pub incremental: Option<PathBuf>,
    pub confinement: Option<Arc<dyn Confinement>>,
    /// Whether, without a `confinement`, steps still run as they would in the grader's.
    pub rehearses: bool,
    /// Where programs run, if not in `scratch`. They can see this path.
    pub run_scratch: Option<PathBuf>,
    /// What must not show in a message or a record.
    pub private: PrivatePaths,
    pub compiler_limits: Limits,
    pub step_limits: Limits,
    /// How many of one answer's steps run at a time.
    pub jobs: usize,
    /// Whether `main` is run too, and errors are traced to their lines. No status depends on it.
    pub thorough: bool,
    /// Once set, running processes are ended and calls fail with [`Cancelled`](crate::Cancelled).
    pub cancel: Arc<AtomicBool>,
    /// So do they from this time on.
    pub deadline: Option<Instant>,
    /// Is told of a verdict as soon as its status is certain, and again once its steps' are.
    pub listener: Option<Arc<Listener>>,
}

impl Workbench {
    /// For one's own answers: the usual limits, and no promise of a sandbox.
    pub fn new(kit: Kit, scratch: PathBuf) -> Self {
        Self {
            kit,
            scratch,
            incremental: None,
            confinement: None,
            rehearses: true,
            run_scratch: None,
            private: PrivatePaths::default(),
            compiler_limits: Limits::COMPILER,
            step_limits: Limits::STEP,
            jobs: cores(),
            thorough: true,
            cancel: Arc::default(),
            deadline: None,
            listener: None,
        }
    }

    /// For programs that are used once, and of which only statuses are wanted.
    pub fn brief(&self) -> Self {
        Self {
            incremental: None,
            thorough: false,
            listener: None,
            ..self.clone()
        }
    }

    pub(crate) fn foretell(&self, verdict: &Verdict) {
        self.listener.iter().for_each(|listener| listener(verdict));
    }

    pub(crate) fn ensure_not_cancelled(&self) -> Result<()> {
        let is_late = self
            .deadline
            .is_some_and(|deadline| Instant::now() > deadline);
        ensure!(!is_late && !self.cancel.load(Ordering::Relaxed), Cancelled);
        Ok(())
    }

    pub(crate) fn new_scratch(&self) -> Result<TempDir> {
        new_folder_in(&self.scratch)
    }

    pub(crate) fn new_run_scratch(&self) -> Result<TempDir> {
        new_folder_in(self.run_scratch.as_ref().unwrap_or(&self.scratch))
    }

    pub(crate) fn execute(
        &self,
        mut command: Command,
        phase: Phase,
        scratch: &Path,
        limits: &Limits,
    ) -> Result<process::Ended> {
        command.current_dir(scratch);
        if phase == Phase::Run {
            command.env(platform::TEMPORARY_FOLDER, scratch);
        }
        // Limits come first: a confined process may no longer set them.
        platform::limit(&mut command, limits);
        let guard = match &self.confinement {
            Some(confinement) => Some(confinement.confine(&mut command, phase, scratch)?),
            None if self.rehearses && phase == Phase::Run && !runs_main(&command) => {
                platform::rehearse(&self.kit, &mut command, scratch)?
            }
            None => None,
        };
        let mut ended = process::run(command, limits, guard.as_deref(), &|| {
            self.ensure_not_cancelled()
        })?;
        ended.output = self.private.hide(ended.output);
        Ok(ended)
    }
}

fn new_folder_in(parent: &Path) -> Result<TempDir> {
    files::create_folder(parent)?;
    let folder = tempfile::Builder::new().prefix("run-").tempdir_in(parent);
    folder.with_context(|| format!("could not write in {}", parent.display()))
}

/// `main` earns no points, so it may do as it likes.
fn runs_main(command: &Command) -> bool {
    let main = (OsStr::new(STEP_VARIABLE), Some(OsStr::new(MAIN)));
    command.get_envs().any(|variable| variable == main)
}
