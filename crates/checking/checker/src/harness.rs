//! Where, and under what limits, the compiler and the compiled answers run.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use anyhow::{Result, ensure};
use course::Course;
use plumbing::{Scratch, cores};
use record::EVENTS_FILE;
use sandbox::{Cancel, Ended, Isolation, Limits, Phase, Policy};

use crate::{kit::Kit, private::PrivatePaths};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Process {
    Compiler,
    Step,
    Main,
}

impl Process {
    pub fn limits(self) -> Limits {
        let step = Limits {
            cpu_seconds: 5,
            wall_seconds: 20,
            memory_bytes: 512 << 20,
            file_bytes: 16 << 20,
            output_bytes: 8 << 10,
        };
        match self {
            Self::Step => step,
            // No verdict depends on `main`, so its limits are short.
            Self::Main => Limits {
                cpu_seconds: 2,
                wall_seconds: 3,
                ..step
            },
            Self::Compiler => Limits {
                cpu_seconds: 30,
                wall_seconds: 120,
                memory_bytes: 3 << 30,
                file_bytes: 512 << 20,
                output_bytes: 1 << 20,
            },
        }
    }
}

#[derive(Clone)]
pub struct Harness {
    kit: Kit,
    /// The folder in which temporary folders are made.
    scratch: PathBuf,
    /// `None` if the answers are the user's own.
    grading: Option<Grading>,
    cancel: Cancel,
}

#[derive(Clone)]
struct Grading {
    /// `None` if the instructor has turned the sandbox off.
    compiler: Option<Policy>,
    private: PrivatePaths,
    /// Where answers run. A program can see the path of its folder, so this path must not reveal
    /// anything about the machine.
    run_scratch: PathBuf,
}

impl Harness {
    /// For the user's own answers. Where the sandbox works, steps run under the grader's rules, so
    /// that an answer which passes a check also earns its points.
    pub fn for_user(kit: Kit, scratch: &Path) -> Self {
        Self {
            kit,
            scratch: scratch.into(),
            grading: None,
            cancel: Cancel::default(),
        }
    }

    /// For other people's answers. The compiler is confined too, and no output shows a local path.
    pub fn for_grading(
        course: &Course,
        kit: Kit,
        scratch: &Path,
        isolation: Option<Isolation>,
    ) -> Result<Self> {
        let sysroot = kit.toolchain.folder(course, "sysroot")?;
        let search = env::var_os("PATH").unwrap_or_default();
        let mut linkers = env::split_paths(&search).map(|it| it.join(kit.toolchain.linker()));
        let shared = Some(Path::new("/tmp")).filter(|it| tempfile::tempdir_in(it).is_ok());
        let grading = Grading {
            compiler: isolation.map(|isolation| Policy {
                isolation,
                phase: Phase::Compile,
                readable: vec![kit.folder.clone(), sysroot.join("bin"), sysroot.join("lib")],
                linker: linkers.find(|file| file.is_file()),
            }),
            private: PrivatePaths::around(course, &kit, scratch),
            run_scratch: shared.unwrap_or(scratch).into(),
        };
        Ok(Self {
            grading: Some(grading),
            ..Self::for_user(kit, scratch)
        })
    }

    /// Once `cancel` is set, its processes are ended and its calls fail with `Cancelled`.
    pub fn cancelled_by(&self, cancel: Cancel) -> Self {
        Self {
            cancel,
            ..self.clone()
        }
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// How many processes one answer may use at a time. A grader gives each student one core.
    pub fn jobs(&self) -> usize {
        if self.grading.is_some() { 1 } else { cores() }
    }

    pub(crate) fn compiler_policy(&self) -> Option<&Policy> {
        self.grading.as_ref()?.compiler.as_ref()
    }

    /// Fails if the sandbox lets the compiler read `path`.
    pub fn ensure_hidden(&self, path: &Path) -> Result<()> {
        let real = path.canonicalize().unwrap_or(path.into());
        let readable = self.compiler_policy().map(Policy::readable_paths);
        for open in readable.iter().flatten().flat_map(|it| it.canonicalize()) {
            ensure!(
                !real.starts_with(&open),
                "{} is inside {}, which the sandbox lets the compiler read: move it elsewhere",
                path.display(),
                open.display()
            );
        }
        Ok(())
    }

    pub(crate) fn hide_paths(&self, text: String) -> String {
        match &self.grading {
            Some(grading) => grading.private.hide(text),
            None => text,
        }
    }

    pub(crate) fn new_folder(&self, process: Process) -> Result<Scratch> {
        let parent = match &self.grading {
            Some(grading) if process != Process::Compiler => &grading.run_scratch,
            _ => &self.scratch,
        };
        Scratch::new_in(parent)
    }

    pub(crate) fn execute(
        &self,
        process: Process,
        command: Command,
        folder: &Path,
    ) -> Result<Ended> {
        let policy = match (process, &self.grading) {
            (Process::Compiler, _) => self.compiler_policy().cloned(),
            (_, Some(grading)) => {
                (grading.compiler.as_ref()).map(|it| self.run_policy(it.isolation))
            }
            (Process::Step, None) => self.working_policy(command.get_program().as_ref()),
            // `main` earns no points, so the grader's rules do not matter for it.
            (Process::Main, None) => None,
        };
        let mut limits = process.limits();
        if self.grading.is_some() {
            limits.file_bytes = limits.file_bytes.min(128 << 20);
        }
        let mut ended = sandbox::run(command, folder, &limits, policy.as_ref(), &self.cancel)?;
        ended.output = self.hide_paths(ended.output);
        Ok(ended)
    }

    fn run_policy(&self, isolation: Isolation) -> Policy {
        Policy {
            isolation,
            phase: Phase::Run,
            readable: vec![self.kit.shared_folder()],
            linker: None,
        }
    }

    /// The grader's policy, if the sandbox works here. The test is whether a confined `program`
    /// can create its file of events. That fails under some emulators, and on the file systems
    /// that Docker Desktop shares with its host.
    fn working_policy(&self, program: &Path) -> Option<Policy> {
        static WORKS: OnceLock<bool> = OnceLock::new();
        let policy = self.run_policy(sandbox::landlock()?);
        let try_it = || -> Result<bool> {
            let (folder, limits) = (self.new_folder(Process::Step)?, Process::Step.limits());
            let (command, never) = (self.kit.command(program)?, Cancel::default());
            sandbox::run(command, folder.path(), &limits, Some(&policy), &never)?;
            Ok(folder.path().join(EVENTS_FILE).exists())
        };
        let works = *WORKS.get_or_init(|| try_it().unwrap_or(false));
        works.then_some(policy)
    }
}
