//! Computes `CHECKER_VERSION`, a hash of the checking code and of the data files beside it. Cached
//! results depend on it, since another version may judge or explain differently.
//!
//! It also passes on the configured linker, flags and target, which cargo tells only to a build script.

#[path = "../../support/launcher/src/sources.rs"]
mod sources;

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::PathBuf,
};

fn main() -> io::Result<()> {
    let mut crates = Vec::from(["../../figure", "../../support/plumbing"].map(PathBuf::from));
    for checking_crate in fs::read_dir("..")? {
        crates.push(checking_crate?.path());
    }
    crates.sort();
    let mut hasher = DefaultHasher::new();
    for folder in crates {
        for file in sources::sources_below(&folder.join("src"))? {
            println!("cargo::rerun-if-changed={}", file.display());
            fs::read(file)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=CHECKER_VERSION={:x}", hasher.finish());
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    println!("cargo::rustc-env=CONFIGURED_RUSTFLAGS={flags}");
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        println!("cargo::rustc-env=CONFIGURED_LINKER={linker}");
    }
    for name in ["HOST", "TARGET"] {
        let system = env::var(name).unwrap_or_default();
        println!("cargo::rustc-env=CONFIGURED_{name}={system}");
    }
    Ok(())
}
