//! Gives this version of the checking code a name, since another version may judge differently.
//! Every program that is built from it gets the same name, and so they share their cached results.
//!
//! It also passes on the configured linker and flags, which cargo tells only to a build script.

use std::{
    collections::BTreeSet,
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

fn sorted_entries(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect()
}

fn add_code(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        return sorted_entries(path)?
            .iter()
            .try_for_each(|entry| add_code(entry, hasher));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.ends_with(".rs") && !name.starts_with('.') {
        println!("cargo::rerun-if-changed={}", path.display());
        fs::read(path)?.hash(hasher);
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for checking_crate in sorted_entries("..".as_ref())? {
        add_code(&checking_crate.join("src"), &mut hasher)?;
    }
    for shared in ["../../figure/src", "../../support/plumbing/src"] {
        add_code(shared.as_ref(), &mut hasher)?;
    }
    println!("cargo::rustc-env=CHECKER_VERSION={:x}", hasher.finish());
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    println!("cargo::rustc-env=CONFIGURED_RUSTFLAGS={flags}");
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        println!("cargo::rustc-env=CONFIGURED_LINKER={linker}");
    }
    Ok(())
}
