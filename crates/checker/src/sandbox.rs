//! The sandbox around the compiler and students' programs. A process enters it between its fork
//! and its exec.
//!
//! Landlock says which files may be opened, seccomp which system calls may be made, and a watch
//! kept on each process limits what the kernel has no per-process limit for.

mod calls;
mod landlock;
mod rehearsal;
mod watch;

use std::{
    env,
    fs::{self, Permissions},
    io,
    os::unix::{self, fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use anyhow::{Context, Result, anyhow, ensure};
use course::Course;
use plumbing::files;

use crate::{Confinement, Guard, Kit, Phase};
use calls::Filters;
use landlock::Ruleset;
pub(crate) use rehearsal::rehearse;
use watch::Watch;

const PATH: [&str; 3] = ["/usr/bin", "/bin", "/usr/local/bin"];
/// Where the system's linker and its libraries are.
const LINKER: [&str; 10] = [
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
/// A program may open these and no other library. Given a whole folder, a hidden run could spell
/// out its seed in the files' access times.
const C_LIBRARIES: [&str; 7] = [
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
];
const LOADER_CACHE: &str = "/etc/ld.so.cache";
const NOBODY: u32 = 65534;

/// What keeps a process from the files that are not its own.
#[derive(Clone, Copy)]
pub enum Walls {
    /// Of this version. The filter on system calls makes up for all that the first one lacks.
    Landlock(u32),
    AnotherUser,
}

impl Walls {
    pub fn landlock() -> Option<Self> {
        landlock::version().map(Self::Landlock)
    }

    /// Closes the `private` folders to everyone but their owner.
    pub fn another_user(private: &[&Path]) -> Result<Self> {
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
        Ok(Self::AnotherUser)
    }
}

struct Rules {
    phase: Phase,
    readable: Vec<PathBuf>,
    /// Where it finds programs.
    path: Vec<PathBuf>,
    /// The data limit that the checker sets leaves out shared mappings and stacks.
    address_space: u64,
    /// This bounds what it can keep on the disk in files that it has deleted.
    open_files: u64,
}

pub struct Sandbox {
    walls: Walls,
    compile: Rules,
    run: Rules,
}

impl Sandbox {
    pub fn new(course: &Course, kit: &Kit, walls: Walls) -> Result<Self> {
        Ok(Self {
            walls,
            compile: Rules::to_compile(course, kit)?,
            run: Rules::to_run(kit)?,
        })
    }

    pub fn ensure_hidden(&self, path: &Path) -> Result<()> {
        let real = path.canonicalize().unwrap_or(path.into());
        for open in self
            .compile
            .readable
            .iter()
            .flat_map(|open| open.canonicalize())
        {
            ensure!(
                !real.starts_with(&open),
                "{} is inside {}, which the sandbox lets the compiler read: move it elsewhere",
                path.display(),
                open.display()
            );
        }
        Ok(())
    }
}

impl Confinement for Sandbox {
    fn confine(
        &self,
        command: &mut Command,
        phase: Phase,
        scratch: &Path,
    ) -> Result<Box<dyn Guard>> {
        let rules = match phase {
            Phase::Compile => &self.compile,
            Phase::Run => &self.run,
        };
        rules.confine(self.walls, command, scratch)
    }
}

impl Rules {
    fn to_compile(course: &Course, kit: &Kit) -> Result<Self> {
        let sysroot = kit.toolchain.folder(course, "sysroot")?;
        let mut readable = vec![kit.folder.clone(), sysroot.join("bin"), sysroot.join("lib")];
        readable.extend(LINKER.into_iter().chain([LOADER_CACHE]).map(PathBuf::from));
        // The linker that is in use may be outside the system's folders.
        let own_path = env::var_os("PATH").unwrap_or_default();
        let places = env::split_paths(&own_path).map(|it| it.join(kit.toolchain.linker()));
        let linker = places.into_iter().find(|file| file.is_file());
        let mut path = PATH.map(PathBuf::from).to_vec();
        path.extend(linker.as_deref().and_then(Path::parent).map(PathBuf::from));
        readable.extend(linker);
        Ok(Self {
            phase: Phase::Compile,
            readable,
            path,
            address_space: 16 << 30,
            open_files: 1024,
        })
    }

    fn to_run(kit: &Kit) -> Result<Self> {
        static LIBRARIES: LazyLock<Result<Vec<PathBuf>>> = LazyLock::new(c_libraries);
        let mut readable = LIBRARIES
            .as_ref()
            .map_err(|error| anyhow!("{error:#}"))?
            .clone();
        readable.extend([
            kit.shared_folder(),
            LOADER_CACHE.into(),
            "/dev/urandom".into(),
        ]);
        Ok(Self {
            phase: Phase::Run,
            readable,
            path: PATH.map(PathBuf::from).into(),
            address_space: 768 << 20,
            open_files: 32,
        })
    }

    fn confine(
        &self,
        walls: Walls,
        command: &mut Command,
        scratch: &Path,
    ) -> Result<Box<dyn Guard>> {
        let program = PathBuf::from(command.get_program());
        if self.phase == Phase::Run {
            make_executable(&program)?;
        }
        let ruleset = match walls {
            Walls::Landlock(version) => Some(self.ruleset(version, &program, scratch)?),
            Walls::AnotherUser => {
                unix::fs::chown(scratch, Some(NOBODY), Some(NOBODY))?;
                command.uid(NOBODY).gid(NOBODY);
                None
            }
        };
        own_variables_only(command);
        command
            .env("PATH", env::join_paths(&self.path)?)
            .env("TMPDIR", scratch);
        // Otherwise each thread reserves a heap of its own, out of the address space.
        command.env("MALLOC_ARENA_MAX", "1");

        let watch = Watch::new(self.phase, scratch)?;
        let lifeline = watch.lifeline();
        let limits = [
            (libc::RLIMIT_AS, self.address_space),
            (libc::RLIMIT_NOFILE, self.open_files),
        ];
        let mut filters = Filters::of(self.phase)?;
        let enter = move || {
            lifeline.tie()?;
            give_up_privileges()?;
            for (resource, most) in limits {
                let limit = libc::rlimit {
                    rlim_cur: most,
                    rlim_max: most,
                };
                // SAFETY: `limit` outlives the call. It fails only if a stricter limit is set.
                unsafe { libc::setrlimit(resource, &limit) };
            }
            // Files that we inherited ourselves would be open to it, whatever the rules.
            // SAFETY: takes no pointer.
            let closed = unsafe {
                libc::syscall(
                    libc::SYS_close_range,
                    3,
                    u32::MAX,
                    libc::CLOSE_RANGE_CLOEXEC,
                )
            };
            if let Some(ruleset) = &ruleset {
                succeeded(closed)?;
                ruleset.enforce()?;
            }
            filters.apply()
        };
        // SAFETY: the closure only makes system calls: it neither allocates nor locks.
        unsafe { command.pre_exec(enter) };
        Ok(Box::new(watch))
    }

    fn ruleset(&self, version: u32, program: &Path, scratch: &Path) -> Result<Ruleset> {
        let ruleset = Ruleset::new(version).context("Landlock is not available")?;
        for path in self.readable.iter().map(PathBuf::as_path).chain([program]) {
            ruleset.allow(path, landlock::READ)?;
        }
        ruleset.allow("/dev/null".as_ref(), landlock::EDIT)?;
        ruleset.allow(scratch, landlock::OWN)?;
        Ok(ruleset)
    }
}

/// GNU ld does this itself as its last act, but a confined process cannot change a file's mode.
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
fn c_libraries() -> Result<Vec<PathBuf>> {
    let maps = files::read_text("/proc/self/maps".as_ref())?;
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
    libraries.retain(|library| library.exists());
    libraries.sort();
    libraries.dedup();
    Ok(libraries)
}

/// Keeps the variables that were set on `command`, and none of the instructor's.
fn own_variables_only(command: &mut Command) {
    let set = command
        .get_envs()
        .filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
    let set: Vec<_> = set.collect();
    command.env_clear().envs(set);
}

/// Root keeps one power, to pass through folders that others own. Landlock binds it all the same.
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

fn succeeded(result: impl Into<i64>) -> io::Result<()> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
