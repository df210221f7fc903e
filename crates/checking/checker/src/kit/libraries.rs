//! Has cargo build the libraries, and puts their files into a kit.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use course::Course;
use launcher::with_only_progress;
use plumbing::files;
use serde::Deserialize;

use crate::toolchain::{cargo, flags};

/// What an answer can `use`: the dependencies of `exercises/Cargo.toml`, and our entry point's.
pub const CRATES: [&str; 9] = [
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
pub const LIBRARY_FILES: [&str; 2] = ["rlib", "rmeta"];

/// One crate that cargo has built.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// Builds the libraries. Returns each of their files, after the name that it gets in a kit.
pub fn build(course: &Course) -> Result<Vec<(PathBuf, PathBuf)>> {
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
    let lock_file = files::read_text(&course.root.join("Cargo.lock"))?;
    let messages = String::from_utf8(output.stdout)?;
    Ok(named_files(&messages, &chosen_versions(&lock_file)?))
}

/// The version that our libraries use, of each of their dependencies that is locked in several.
/// Between them, `lessons` and `figure` depend on all of the [`CRATES`] that are not our own.
fn chosen_versions(lock_file: &str) -> Result<BTreeMap<String, String>> {
    #[derive(Deserialize)]
    struct Lock {
        package: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        #[serde(default)]
        dependencies: Vec<String>,
    }

    let lock: Lock = toml::from_str(lock_file).context("could not understand Cargo.lock")?;
    let ours = (lock.package.iter()).filter(|it| it.name == "lessons" || it.name == "figure");
    let versions = ours.flat_map(|it| &it.dependencies).filter_map(|it| {
        let mut words = it.split(' ');
        Some((words.next()?.replace('-', "_"), words.next()?.into()))
    });
    Ok(versions.collect())
}

/// The [`CRATES`] get plain names. Other crates, and other versions of those, keep cargo's names,
/// which have a hash in them.
fn named_files(messages: &str, versions: &BTreeMap<String, String>) -> Vec<(PathBuf, PathBuf)> {
    let mut named = Vec::new();
    for artifact in messages.lines().flat_map(serde_json::from_str::<Artifact>) {
        let Target { name, kind } = artifact.target;
        let its_version = artifact.package_id.rsplit(['@', '#']).next();
        let is_for_answers = CRATES.contains(&name.as_str())
            && (versions.get(&name)).is_none_or(|it| Some(it.as_str()) == its_version);
        let wanted: &[&str] = match kind.iter().any(|kind| kind == "proc-macro") {
            true => &[env::consts::DLL_EXTENSION],
            false => &LIBRARY_FILES,
        };
        for file in artifact.filenames {
            if let Some(&end) = wanted
                .iter()
                .find(|&end| file.extension() == Some(end.as_ref()))
            {
                let name = match is_for_answers {
                    true => format!("lib{name}.{end}").into(),
                    false => file.file_name().unwrap_or_default().into(),
                };
                named.push((name, file));
            }
        }
    }
    named
}

/// Fails if `to` exists. It may be a link to one of cargo's files, which a copy would overwrite.
pub fn link_or_copy(from: &Path, to: &Path) -> Result<()> {
    let linked = from.canonicalize().and_then(|file| fs::hard_link(file, to));
    let copy = |_| io::copy(&mut File::open(from)?, &mut File::create_new(to)?).map(drop);
    linked
        .or_else(copy)
        .with_context(|| format!("could not copy {} to {}", from.display(), to.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_versions_the_one_that_the_lessons_use_gets_the_plain_name() {
        let lock_file = r#"
            [[package]]
            name = "candle-core"
            dependencies = ["rand 0.10.5"]
            [[package]]
            name = "lessons"
            dependencies = ["anyhow", "candle-core 0.11.1 (git+https://a.test)", "rand 0.9.5"]
        "#;
        let artifacts = [
            ("rand", "registry+https://a.test#rand@0.10.5", "librand-1"),
            ("rand", "registry+https://a.test#rand@0.9.5", "librand-2"),
            ("candle_core", "git+https://a.test/candle-core#0.11.1", "c"),
            ("anyhow", "registry+https://a.test#anyhow@1.0.0", "a"),
            ("half", "registry+https://a.test#half@2.0.0", "libhalf-3"),
        ];
        let messages = artifacts.map(|(name, id, file)| {
            let message = serde_json::json!({
                "package_id": id,
                "target": {"name": name, "kind": ["lib"]},
                "filenames": [format!("deps/{file}.rlib"), format!("deps/{file}.d")],
            });
            message.to_string()
        });
        let named = named_files(&messages.join("\n"), &chosen_versions(lock_file).unwrap());
        let expected = [
            ("librand-1.rlib", "deps/librand-1.rlib"),
            ("librand.rlib", "deps/librand-2.rlib"),
            ("libcandle_core.rlib", "deps/c.rlib"),
            ("libanyhow.rlib", "deps/a.rlib"),
            ("libhalf-3.rlib", "deps/libhalf-3.rlib"),
        ];
        assert_eq!(named, expected.map(|(a, b)| (a.into(), b.into())));
    }

    #[test]
    fn a_second_file_of_one_name_does_not_overwrite_the_first_through_its_link() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second, kit] = ["first", "second", "kit"].map(|it| folder.path().join(it));
        fs::write(&first, "first").unwrap();
        fs::write(&second, "second").unwrap();
        link_or_copy(&first, &kit).unwrap();
        assert!(link_or_copy(&second, &kit).is_err());
        assert_eq!(fs::read_to_string(first).unwrap(), "first");
    }
}
