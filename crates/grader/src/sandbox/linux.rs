//! Confines a process, between its fork and its exec.

use std::{
    fs::{self, Permissions},
    io,
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::{self, fs::PermissionsExt, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use checker::{Confinement, Guard, Kit, Phase};
use course::Course;
use landlock::{
    ABI, Access, AccessFs, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
};
use plumbing::files;
use seccompiler::BpfProgram;

use super::{calls, watch::Watch};

/// Where the system's linker and its libraries are.
const LINKER: [&str; 7] = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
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
    /// As much of this version as the kernel has. The filter on system calls makes up for all
    /// that the first version lacks.
    Landlock(ABI),
    AnotherUser,
}

impl Walls {
    pub fn landlock() -> Option<Self> {
        let ruleset = Ruleset::default().handle_access(AccessFs::Execute).ok()?;
        Option::<OwnedFd>::from(ruleset.create().ok()?).map(|_| Self::Landlock(ABI::V5))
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
    readable: Vec<PathBuf>,
    in_scratch: BitFlags<AccessFs>,
    filter: BpfProgram,
    /// The data limit that the checker sets leaves out shared mappings and stacks.
    address_space: u64,
}

pub struct Sandbox {
    walls: Walls,
    compile: Rules,
    run: Rules,
}

impl Sandbox {
    pub fn new(course: &Course, kit: &Kit, walls: Walls) -> Result<Self> {
        let sysroot = kit.toolchain.folder(course, "sysroot")?;
        let mut tools = vec![kit.folder.clone(), sysroot.join("bin"), sysroot.join("lib")];
        tools.extend(LINKER.into_iter().chain([LOADER_CACHE]).map(PathBuf::from));
        let mut libraries = c_libraries()?;
        libraries.extend([kit.shared_folder(), LOADER_CACHE.into()]);

        use AccessFs::*;
        // A program deletes nothing, so all that it keeps on the disk can be counted.
        let add = ReadFile | ReadDir | WriteFile | Truncate | MakeReg | MakeDir;
        Ok(Self {
            walls,
            compile: Rules {
                readable: tools,
                in_scratch: add | RemoveFile | RemoveDir | Refer,
                filter: calls::filter(Phase::Compile)?,
                address_space: 16 << 30,
            },
            run: Rules {
                readable: libraries,
                in_scratch: add,
                filter: calls::filter(Phase::Run)?,
                address_space: 768 << 20,
            },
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
        let ruleset = match self.walls {
            Walls::Landlock(abi) => {
                Some(rules.ruleset(abi, command.get_program().as_ref(), scratch)?)
            }
            Walls::AnotherUser => {
                unix::fs::chown(scratch, Some(NOBODY), Some(NOBODY))?;
                command.uid(NOBODY).gid(NOBODY);
                None
            }
        };
        own_variables_only(command);
        command.env("PATH", "/usr/bin:/bin").env("TMPDIR", scratch);
        // Otherwise each thread reserves a heap of its own, out of the address space.
        command.env("MALLOC_ARENA_MAX", "1");

        let watch = Watch::new(phase, scratch)?;
        let (lifeline, address_space) = (watch.lifeline(), rules.address_space);
        let mut filter = rules.filter.clone();
        let enter = move || {
            lifeline.tie()?;
            give_up_privileges()?;
            let limit = libc::rlimit {
                rlim_cur: address_space as _,
                rlim_max: address_space as _,
            };
            // SAFETY: `limit` outlives its call, and the others take no pointer.
            unsafe {
                // This fails only if a stricter limit is set.
                libc::setrlimit(libc::RLIMIT_AS, &limit);
                // Files that we inherited ourselves would be open to it, whatever the rules.
                let closed = libc::syscall(
                    libc::SYS_close_range,
                    3,
                    u32::MAX,
                    libc::CLOSE_RANGE_CLOEXEC,
                );
                if let Some(ruleset) = &ruleset {
                    succeeded(closed)?;
                    succeeded(libc::syscall(
                        libc::SYS_landlock_restrict_self,
                        ruleset.as_raw_fd(),
                        0,
                    ))?;
                }
            }
            calls::apply(&mut filter)
        };
        // SAFETY: the closure only makes system calls: it neither allocates nor locks.
        unsafe { command.pre_exec(enter) };
        Ok(Box::new(watch))
    }
}

impl Rules {
    fn ruleset(&self, abi: ABI, program: &Path, scratch: &Path) -> Result<OwnedFd> {
        let known = AccessFs::from_all(abi);
        let readable = self.readable.iter().map(PathBuf::as_path).chain([program]);
        let ruleset = Ruleset::default()
            .handle_access(known)?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
            .add_rules(path_beneath_rules(
                ["/dev/null"],
                AccessFs::ReadFile | AccessFs::WriteFile,
            ))?
            .add_rules(path_beneath_rules([scratch], self.in_scratch & known))?;
        Option::from(ruleset).context("Landlock is not available")
    }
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

pub(super) fn succeeded(result: impl Into<i64>) -> io::Result<()> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
