//! All that differs between Linux, macOS and Windows.

mod editor;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::{fs, path::Path};

pub use editor::editor;

#[cfg(unix)]
pub(crate) use unix::{Family, how_it_ended, limit};
#[cfg(windows)]
pub(crate) use windows::{Family, how_it_ended, limit};

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
pub(crate) use crate::sandbox::rehearse;

/// There is no sandbox here to rehearse in.
#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
pub(crate) fn rehearse(
    _: &crate::Kit,
    _: &mut std::process::Command,
    _: &Path,
) -> anyhow::Result<Option<Box<dyn crate::Guard>>> {
    Ok(None)
}

/// Whether answers link to one shared library. Elsewhere they link statically, which is slower.
pub(crate) const SHARED_RUNTIME: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

/// On macOS, this keeps rustc from running `dsymutil` after every link.
pub(crate) const RUSTC_FLAGS: &[&str] = match cfg!(target_os = "macos") {
    true => &["-Csplit-debuginfo=unpacked"],
    false => &[],
};

/// With those flags, each build leaves its object files in `folder`, under new names.
pub(crate) fn forget_old_objects(folder: &Path) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        if file.file_name().as_encoded_bytes().ends_with(b".rcgu.o") {
            let _ = fs::remove_file(file.path());
        }
    }
}

/// The variables that a program cannot start without.
pub(crate) const KEPT_VARIABLES: &[&str] = match cfg!(windows) {
    true => &["SystemRoot"],
    false => &[],
};

/// The variable that `env::temp_dir` reads first.
pub(crate) const TEMPORARY_FOLDER: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// The signals that ask a program to end: hang-up, interrupt, quit and terminate, or those of them
/// that the system has.
pub const ENDING_SIGNALS: &[i32] = match cfg!(windows) {
    true => &[2, 15],
    false => &[1, 2, 3, 15],
};
