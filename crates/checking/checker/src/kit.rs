//! The libraries that answers are compiled against.
//!
//! Cargo builds them once. Each answer then needs only one call of rustc, which saves cargo's
//! start-up and keeps a broken lesson from affecting any other. A kit is a folder of its own, named
//! after the content of its sources. So it is never out of date, and a sandbox needs only that folder.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use course::Course;
use launcher::with_only_progress;
use plumbing::{Digest, files};
use serde::Deserialize;

use crate::toolchain::{Toolchain, cargo, flags};

/// What an answer can `use`: the dependencies of `exercises/Cargo.toml`, and our entry point's.
const CRATES: [&str; 9] = [
    "anyhow",
    "candle_core",
    "figure",
    "lessons",
    "plotters",
    "polyreg",
    "probe",
    "rand",
    "rand_distr",
];
/// Both are needed, because nightly cargo leaves the metadata out of the `rlib`.
const LIBRARY_FILES: [&str; 2] = ["rlib", "rmeta"];
/// All of [`CRATES`] as one shared library, which links much faster than they do one by one.
const RUNTIME: &str = "polylings_runtime";
/// Whether answers link to that library. Elsewhere they link statically, which is slower.
const HAS_RUNTIME: bool = cfg!(all(target_os = "linux", target_env = "gnu"));
/// That library's own code.
const PRECOMPILED: &str = include_str!("../assets/precompiled.rs");
/// The folder with that library and Rust's own, which is all that a compiled answer needs to read.
const SHARED: &str = "shared";
/// Increase this when the files in a kit change, so that older kits are not used.
const LAYOUT: &str = "2";
const KITS_KEPT: usize = 4;

#[derive(Clone, Debug)]
pub struct Kit {
    pub folder: PathBuf,
    pub toolchain: Toolchain,
    /// Changes with the toolchain and with anything that answers are linked to.
    pub key: String,
}

impl Kit {
    /// The kit for the course as it is now. It may not be built yet.
    pub fn locate(course: &Course) -> Result<Self> {
        let toolchain = Toolchain::find(course)?;
        let mut digest = Digest::default();
        for part in [LAYOUT, PRECOMPILED, &toolchain.identity] {
            digest.add(part);
        }
        for file in course.library_sources()? {
            digest.add(
                file.strip_prefix(&course.root)?
                    .as_os_str()
                    .as_encoded_bytes(),
            );
            digest.add(files::read(&file)?);
        }
        let key = digest.key();
        Ok(Self {
            folder: course.target_folder().join("polylings-kits").join(&key),
            toolchain,
            key,
        })
    }

    /// The kit, built if need be.
    pub fn ready(course: &Course) -> Result<Self> {
        let kit = Self::locate(course)?;
        kit.build(course)?;
        Ok(kit)
    }

    /// All of the kit that a compiled answer needs to read.
    pub fn shared_folder(&self) -> PathBuf {
        self.folder.join(SHARED)
    }

    pub fn is_built(&self) -> bool {
        self.folder.is_dir()
    }

    /// Builds the kit unless it is there, with cargo's progress on standard error.
    pub fn build(&self, course: &Course) -> Result<()> {
        if self.is_built() {
            return Ok(());
        }
        let kits = self.folder.parent().context("a kit has a parent")?;
        let _lock = files::lock(&kits.join("lock"))?;
        if self.is_built() {
            return Ok(());
        }
        eprintln!("Preparing the lessons' libraries.");
        launcher::update_dates(&course.root, &course.target_folder())?;
        let libraries = build_libraries(course)?;
        ensure!(
            Self::locate(course)?.key == self.key,
            "the course's libraries changed while they were built: try again"
        );
        forget_old_kits(kits)?;
        let staging = kits.join("staging");
        files::create_folder(&staging)?;
        for (name, path) in libraries {
            let name = match CRATES.contains(&name.as_str()) {
                true => Path::new(&format!("lib{name}"))
                    .with_extension(path.extension().unwrap_or_default())
                    .into(),
                false => OsString::from(path.file_name().unwrap_or_default()),
            };
            link_or_copy(&path, &staging.join(name))?;
        }
        if HAS_RUNTIME {
            self.link_runtime(course, &staging)?;
        }
        Ok(fs::rename(staging, &self.folder)?)
    }

    fn link_runtime(&self, course: &Course, staging: &Path) -> Result<()> {
        files::create_folder(&staging.join(SHARED))?;
        for path in files::entries(&self.toolchain.folder(course, "target-libdir")?)? {
            if path.extension().is_some_and(|end| end == "so") {
                let name = path.file_name().unwrap_or_default();
                link_or_copy(&path, &staging.join(SHARED).join(name))?;
            }
        }
        let source = staging.join(format!("{RUNTIME}.rs"));
        files::write(
            &source,
            CRATES
                .map(|name| format!("extern crate {name};\n"))
                .concat()
                + PRECOMPILED,
        )?;
        let output = self
            .rustc_in(staging)
            .args([
                "--crate-type=dylib",
                "-Cprefer-dynamic",
                "--out-dir",
                SHARED,
            ])
            // This resolves the library's calls to itself now, and not at the start of each run.
            .arg("-Clink-arg=-Wl,-Bsymbolic")
            .arg(&source)
            .current_dir(staging)
            .output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "could not link the libraries:\n{complaint}"
        );
        Ok(())
    }

    fn rustc_in(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.toolchain.rustc);
        command
            .arg("--edition=2024")
            .args(&self.toolchain.link_flags)
            .arg("-L")
            .arg(pair("dependency", folder));
        for name in CRATES {
            for end in LIBRARY_FILES {
                let file = folder.join(format!("lib{name}.{end}"));
                command.arg("--extern").arg(pair(name, &file));
            }
        }
        command
    }

    /// rustc, set to compile a program that starts with [`Kit::prelude`].
    pub(crate) fn rustc(&self) -> Command {
        let mut command = self.rustc_in(&self.folder);
        if HAS_RUNTIME {
            let library = self.shared_folder().join(format!("lib{RUNTIME}.so"));
            command.arg("--extern").arg(pair(RUNTIME, &library));
            command.arg("-Cprefer-dynamic");
        }
        command
    }

    /// What a program needs in its source to be linked against this kit.
    pub(crate) fn prelude(&self) -> String {
        match HAS_RUNTIME {
            true => format!("extern crate {RUNTIME} as _;"),
            false => String::new(),
        }
    }

    /// The command that starts a compiled answer. It finds the shared libraries, and gets none of
    /// the user's environment variables.
    pub(crate) fn command(&self, program: &Path) -> Result<Command> {
        let mut command = Command::new(program);
        command.env_clear();
        // A Windows program cannot start without this one.
        command.envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        if HAS_RUNTIME {
            let folders = env::join_paths([self.shared_folder()]);
            let folders = folders.context("the course cannot be under a path with a colon")?;
            command.env("LD_LIBRARY_PATH", folders);
        }
        Ok(command)
    }
}

fn link_or_copy(from: &Path, to: &Path) -> Result<()> {
    let linked = from.canonicalize().and_then(|file| fs::hard_link(file, to));
    linked
        .or_else(|_| fs::copy(from, to).map(drop))
        .with_context(|| format!("could not copy {}", from.display()))
}

fn pair(name: &str, path: &Path) -> OsString {
    let mut pair = OsString::from(format!("{name}="));
    pair.push(path);
    pair
}

/// Each library's crate name, with each of its files.
fn build_libraries(course: &Course) -> Result<Vec<(String, PathBuf)>> {
    #[derive(Deserialize)]
    struct Artifact {
        target: Target,
        filenames: Vec<PathBuf>,
    }
    #[derive(Deserialize)]
    struct Target {
        name: String,
        kind: Vec<String>,
    }

    let output = with_only_progress(cargo(course).arg("build"))
        .args([
            "--package=lessons",
            "--message-format=json-render-diagnostics",
            // A step's panic is caught, to say where it happened.
            "--config=profile.dev.panic='unwind'",
        ])
        .env(
            "CARGO_ENCODED_RUSTFLAGS",
            flags::for_libraries(flags::CONFIGURED),
        )
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .context("could not run `cargo`: is Rust installed?")?;
    ensure!(
        output.status.success(),
        "the course's libraries did not build: see cargo's message"
    );
    let mut libraries = Vec::new();
    for line in String::from_utf8(output.stdout)?.lines() {
        let Ok(Artifact { target, filenames }) = serde_json::from_str(line) else {
            continue;
        };
        let wanted: &[&str] = match target.kind.iter().any(|kind| kind == "proc-macro") {
            true => &[env::consts::DLL_EXTENSION],
            false => &LIBRARY_FILES,
        };
        for file in filenames {
            if wanted
                .iter()
                .any(|&end| file.extension() == Some(end.as_ref()))
            {
                libraries.push((target.name.clone(), file));
            }
        }
    }
    Ok(libraries)
}

/// Deletes all kits but the newest few, which another check may still be using.
fn forget_old_kits(kits: &Path) -> Result<()> {
    let _ = fs::remove_dir_all(kits.join("staging"));
    let mut folders = files::entries(kits)?;
    folders.retain(|path| path.is_dir());
    folders.sort_by_key(|path| path.metadata().and_then(|data| data.modified()).ok());
    for folder in folders.iter().rev().skip(KITS_KEPT - 1) {
        let _ = fs::remove_dir_all(folder);
    }
    Ok(())
}
