//! The libraries that answers are compiled against.
//!
//! Cargo builds them once. Each answer then needs only one call of rustc, which saves cargo's
//! start-up and keeps a broken lesson from affecting any other. A kit is a folder of its own, named
//! after the content of its sources. So it is never out of date, and a sandbox needs only that folder.

mod libraries;

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use course::Course;
use plumbing::{Digest, files};

use crate::toolchain::Toolchain;
use libraries::{CRATES, LIBRARY_FILES, link_or_copy};

/// The library that every answer links to. If it is a shared one, it has all of [`CRATES`] in it,
/// which links much faster than they do one by one.
const RUNTIME: &str = "polylings_runtime";
/// That library's own code.
const PRECOMPILED: &str = include_str!("../../assets/precompiled.rs");
/// Whether that library can be shared on this system.
const CAN_SHARE: bool = cfg!(all(target_os = "linux", target_env = "gnu"));
/// The environment variable that makes answers link statically anyway, for tests and benchmarks.
const STATIC_VARIABLE: &str = "POLYLINGS_LINK_STATICALLY";
/// The folder with that library and Rust's own, which is all that a compiled answer needs to read.
const SHARED: &str = "shared";
/// Increase this when the files in a kit change, so that older kits are not used.
const LAYOUT: &str = "3";
const KITS_KEPT: usize = 4;

#[derive(Clone, Debug)]
pub struct Kit {
    pub folder: PathBuf,
    pub toolchain: Toolchain,
    /// Changes with the toolchain and with anything that answers are linked to.
    pub key: String,
    /// Whether [`RUNTIME`] is a shared library.
    is_shared: bool,
}

impl Kit {
    /// The kit for the course as it is now. It may not be built yet.
    pub fn locate(course: &Course) -> Result<Self> {
        let toolchain = Toolchain::find(course)?;
        let is_shared = CAN_SHARE && env::var_os(STATIC_VARIABLE).is_none();
        let mut digest = Digest::default();
        digest.add([u8::from(is_shared)]);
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
            is_shared,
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
        let libraries = libraries::build(course)?;
        ensure!(
            Self::locate(course)?.key == self.key,
            "the course's libraries changed while they were built: try again"
        );
        let staging = kits.join("staging");
        files::remove(&staging)?;
        forget_old_kits(kits)?;
        files::create_folder(&staging)?;
        for (name, path) in libraries {
            link_or_copy(&path, &staging.join(name))?;
        }
        self.build_runtime(course, &staging)?;
        files::rename(&staging, &self.folder)
    }

    fn build_runtime(&self, course: &Course, staging: &Path) -> Result<()> {
        let source = staging.join(format!("{RUNTIME}.rs"));
        let imports = CRATES.map(|name| format!("extern crate {name};\n"));
        files::write(&source, imports.concat() + PRECOMPILED)?;
        files::create_folder(&staging.join(SHARED))?;
        let mut rustc = self.rustc_in(staging);
        if self.is_shared {
            for path in files::entries(&self.toolchain.folder(course, "target-libdir")?)? {
                if path.extension().is_some_and(|end| end == "so") {
                    let name = path.file_name().unwrap_or_default();
                    link_or_copy(&path, &staging.join(SHARED).join(name))?;
                }
            }
            rustc
                .args(["--crate-type=dylib", "-Cprefer-dynamic"])
                .args(["--out-dir", SHARED])
                // This resolves the library's calls to itself now, and not at the start of each run.
                .arg("-Clink-arg=-Wl,-Bsymbolic");
        } else {
            rustc.arg("--crate-type=rlib");
        }
        let output = rustc.arg(&source).current_dir(staging).output()?;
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
        let runtime = match self.is_shared {
            true => self.shared_folder().join(format!("lib{RUNTIME}.so")),
            false => self.folder.join(format!("lib{RUNTIME}.rlib")),
        };
        command
            .args(self.is_shared.then_some("-Cprefer-dynamic"))
            .arg("--extern")
            .arg(pair(RUNTIME, &runtime));
        command
    }

    /// What a program needs in its source to be linked against a kit.
    pub(crate) fn prelude() -> String {
        format!("extern crate {RUNTIME} as _;")
    }

    /// The command that starts a compiled answer. It finds the shared libraries, and gets none of
    /// the user's environment variables.
    pub(crate) fn command(&self, program: &Path) -> Result<Command> {
        let mut command = Command::new(program);
        command.env_clear();
        // A Windows program cannot start without this one.
        command.envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        if self.is_shared {
            let folders = env::join_paths([self.shared_folder()]);
            let folders = folders.context("the course cannot be under a path with a colon")?;
            command.env("LD_LIBRARY_PATH", folders);
        }
        Ok(command)
    }
}

fn pair(name: &str, path: &Path) -> OsString {
    let mut pair = OsString::from(format!("{name}="));
    pair.push(path);
    pair
}

/// Deletes all kits but the newest few, which another check may still be using.
fn forget_old_kits(kits: &Path) -> Result<()> {
    let mut folders = files::entries(kits)?;
    folders.retain(|path| path.is_dir());
    folders.sort_by_key(|path| path.metadata().and_then(|data| data.modified()).ok());
    for folder in folders.iter().rev().skip(KITS_KEPT - 1) {
        // It loses its name first, since a kit that was only partly deleted would count as built.
        let old = folder.with_extension("old");
        let _ = fs::rename(folder, &old).and_then(|()| fs::remove_dir_all(old));
    }
    Ok(())
}
