//! Names this version of the checker, since another may judge differently. Every program that is
//! built with it gets the same name, and so they share their verdicts.
//!
//! It also passes on the configured linker and flags, which cargo tells only to a build script.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|content| content.hash(hasher));
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "../source/src"] {
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=CHECKER_VERSION={:x}", hasher.finish());
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    println!("cargo::rustc-env=CONFIGURED_RUSTFLAGS={flags}");
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        println!("cargo::rustc-env=CONFIGURED_LINKER={linker}");
    }
    Ok(())
}
