//! The Rust installation in use.

pub(crate) mod flags;

use std::{
    env,
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use course::Course;

/// The system that cargo builds for. It is not rustc's own if cargo's `build.target` says so.
const TARGET: &str = env!("CONFIGURED_TARGET");
/// Cargo takes a relative path in these variables to start at the folder that it runs in.
const FOLDER_VARIABLES: [&str; 3] = [
    "CARGO_TARGET_DIR",
    "CARGO_BUILD_TARGET_DIR",
    "CARGO_BUILD_BUILD_DIR",
];

/// Cargo, set to run in the course's folder, and to build where the cargo that started us did.
pub fn cargo(course: &Course) -> Command {
    let mut command = Command::new(launcher::cargo());
    command.current_dir(&course.root);
    for name in FOLDER_VARIABLES {
        if let Some(folder) = env::var_os(name).and_then(|it| path::absolute(it).ok()) {
            command.env(name, folder);
        }
    }
    command
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The compiler itself: going through rustup's proxy would slow every check.
    pub rustc: PathBuf,
    /// The compiler's path, size and date, its target and its flags. For a compiler that `$RUSTC`
    /// names, its version takes the place of the first three.
    pub(crate) identity: String,
    /// Those of cargo's flags that a program needs, to be linked as the libraries were.
    pub link_flags: Vec<String>,
}

impl Toolchain {
    pub fn find(course: &Course) -> Result<Self> {
        let mut toolchain = Self::installed(course)?;
        // A wrapper in `$RUSTC` may name the target itself, and rustc accepts only one.
        if TARGET != env!("CONFIGURED_HOST") && !toolchain.compiles_for_target(course)? {
            toolchain.link_flags.push(format!("--target={TARGET}"));
        }
        Ok(toolchain)
    }

    fn compiles_for_target(&self, course: &Course) -> Result<bool> {
        let standard_library = self.folder(course, "target-libdir")?;
        Ok(standard_library.ends_with(Path::new(TARGET).join("lib")))
    }

    fn installed(course: &Course) -> Result<Self> {
        if let Some(rustc) = env::var_os("RUSTC").map(PathBuf::from) {
            let identity = ask(course, Command::new(&rustc).arg("-vV"))?;
            return Ok(Self::new(rustc, identity));
        }
        // Starting rustc to ask for its folder takes longer than a whole check with a cached verdict.
        let cargo = env::var_os("CARGO").map(PathBuf::from);
        let around_cargo = cargo.and_then(|cargo| Self::in_sysroot(cargo.parent()?.parent()?));
        if let Some(toolchain) = around_cargo {
            return Ok(toolchain);
        }
        let sysroot = ask(course, Command::new("rustc").arg("--print=sysroot"))?;
        Self::in_sysroot(Path::new(&sysroot))
            .with_context(|| format!("there is no rustc in {sysroot}"))
    }

    fn new(rustc: PathBuf, identity: String) -> Self {
        let linker = option_env!("CONFIGURED_LINKER").map(|linker| format!("-Clinker={linker}"));
        let link_flags: Vec<_> = linker
            .into_iter()
            .chain(flags::for_answers(flags::CONFIGURED))
            .collect();
        let identity = format!("{identity} {TARGET} {} {link_flags:?}", flags::CONFIGURED);
        Self {
            rustc,
            identity,
            link_flags,
        }
    }

    /// The name or the path of the program that links.
    pub fn linker(&self) -> &str {
        let mut flags = self.link_flags.iter().rev();
        flags
            .find_map(|flag| flag.strip_prefix("-Clinker="))
            .unwrap_or("cc")
    }

    fn in_sysroot(sysroot: &Path) -> Option<Self> {
        let rustc = sysroot
            .join("bin")
            .join(format!("rustc{}", env::consts::EXE_SUFFIX));
        let file = rustc.metadata().ok()?;
        let identity = format!("{rustc:?} {} {:?}", file.len(), file.modified().ok());
        sysroot
            .join("lib/rustlib")
            .is_dir()
            .then(|| Self::new(rustc, identity))
    }

    /// A folder that rustc knows: `sysroot`, or `target-libdir` for the standard library.
    pub fn folder(&self, course: &Course, name: &str) -> Result<PathBuf> {
        let mut rustc = Command::new(&self.rustc);
        rustc.args(&self.link_flags).arg(format!("--print={name}"));
        Ok(ask(course, &mut rustc)?.into())
    }
}

fn ask(course: &Course, rustc: &mut Command) -> Result<String> {
    let output = rustc.current_dir(&course.root).output();
    let rustc = rustc.get_program().display();
    let output = output.with_context(|| format!("could not run `{rustc}`: is Rust installed?"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{rustc}` failed: {complaint}");
    Ok(String::from_utf8(output.stdout)?.trim_end().into())
}
