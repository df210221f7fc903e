//! Gives this version of the checking code a name, since another version may judge differently.
//! Every program that is built from it gets the same name, and so they share their cached results.
//!
//! It also passes on the configured linker and flags, which cargo tells only to a build script.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

fn add_code(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        return entries.iter().try_for_each(|entry| add_code(entry, hasher));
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
    for name in [
        "checker", "course", "explain", "figure", "plumbing", "sandbox", "source",
    ] {
        add_code(&Path::new("..").join(name).join("src"), &mut hasher)?;
    }
    println!("cargo::rustc-env=CHECKER_VERSION={:x}", hasher.finish());
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    println!("cargo::rustc-env=CONFIGURED_RUSTFLAGS={flags}");
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        println!("cargo::rustc-env=CONFIGURED_LINKER={linker}");
    }
    Ok(())
}
