//! Cuts the workspace down to some of its crates and lessons.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use checker::cargo;
use course::{Course, Lesson, Part, layout};
use plumbing::{Digest, files};
use toml_edit::{Array, DocumentMut, Item, value};

use super::archive::Package;

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";
/// Only what is named here goes in, so that an instructor's own files never do.
const BESIDE_THE_CRATES: [&str; 6] = [
    ".cargo/config.toml",
    ".gitattributes",
    ".gitignore",
    LOCK,
    "LICENSE-APACHE",
    "LICENSE-MIT",
];
/// Not `tests`, which hold answers.
const OF_A_CRATE: [&str; 3] = ["assets", "build.rs", "src"];

impl Package {
    /// A workspace of the crates in the folders `wanted`, those that they use, and these `lessons`.
    pub fn workspace(course: &Course, lessons: &[&Lesson], wanted: &[&str]) -> Result<Self> {
        let mut package = Self::default();
        for path in BESIDE_THE_CRATES {
            package.copy(course, &course.root.join(path))?;
        }
        let mut root: DocumentMut = files::read_text(&course.root.join(MANIFEST))?.parse()?;
        let wanted = wanted.iter().chain([&layout::NO_TOKENIZERS]);
        let mut waiting: Vec<String> = wanted.map(|&folder| folder.into()).collect();
        let mut members = BTreeSet::new();
        while let Some(folder) = waiting.pop() {
            if members.insert(folder.clone()) {
                let manifest = package.add_crate(course, &folder)?;
                waiting.extend(folders_used_by(&manifest, &root));
            }
        }
        // Named one by one, since a pattern would also find the crates of an older handout.
        root["workspace"]["members"] = value(Array::from_iter(&members));
        if let Some(shared) = root["workspace"]["dependencies"].as_table_mut() {
            shared.retain(|_, used| folder_of(used).is_none_or(|it| members.contains(it)));
        }
        // Cargo goes by files' times, which a zip sets back. A new version has it build them anew.
        let version = &mut root["workspace"]["package"]["version"];
        let release = version.as_str().context("the workspace has no version")?;
        *version = value(format!("{release}+{:.8}", package.key()));

        package.put(MANIFEST, root.to_string());
        package.trim_lock_file(course)?;
        // Cargo would warn, on every command, of a build setting for a crate that is gone.
        let lock: DocumentMut = package.text(LOCK).parse()?;
        let locked = lock["package"].as_array_of_tables().into_iter().flatten();
        let names: Vec<_> = locked.filter_map(|it| it["name"].as_str()).collect();
        if let Some(settings) = root["profile"]["dev"]["package"].as_table_mut() {
            settings.retain(|name, _| name == "*" || names.contains(&name));
        }
        package.put(MANIFEST, root.to_string());

        for lesson in lessons {
            package.copy(course, &lesson.path(Part::Folder))?;
        }
        Ok(package)
    }

    /// Adds a crate without its tests, and returns its manifest.
    fn add_crate(&mut self, course: &Course, folder: &str) -> Result<DocumentMut> {
        let home = course.root.join(folder);
        for part in OF_A_CRATE {
            self.copy(course, &home.join(part))?;
        }
        let mut manifest: DocumentMut = files::read_text(&home.join(MANIFEST))?.parse()?;
        for tests in ["test", "bench", "example"] {
            manifest.remove(tests);
        }
        // The example programs may use theirs.
        if folder != layout::LESSONS {
            manifest.remove("dev-dependencies");
        }
        // rust-analyzer would check the unit tests, which now lack their dependencies.
        if home.join("src/lib.rs").exists() {
            let library = manifest.entry("lib").or_insert(toml_edit::table());
            library["test"] = value(false);
            library["bench"] = value(false);
        }
        let programs = manifest
            .get_mut("bin")
            .and_then(Item::as_array_of_tables_mut);
        for program in programs.into_iter().flat_map(|it| it.iter_mut()) {
            program["test"] = value(false);
            program["bench"] = value(false);
        }
        self.put(&format!("{folder}/{MANIFEST}"), manifest.to_string());
        Ok(manifest)
    }

    fn key(&self) -> String {
        let mut digest = Digest::default();
        for (path, content) in &self.0 {
            digest.add(path);
            digest.add(content);
        }
        digest.key()
    }

    /// Has cargo drop what is no longer needed from the lock file, so that `--locked` works.
    fn trim_lock_file(&mut self, course: &Course) -> Result<()> {
        let folder = tempfile::tempdir()?;
        for (path, content) in &self.0 {
            files::write(&folder.path().join(path), content)?;
        }
        let output = cargo(course)
            .args(["update", "--workspace", "--offline", "--manifest-path"])
            .arg(folder.path().join(MANIFEST))
            .output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "cargo does not accept the cut-down course:\n{complaint}"
        );
        self.put(LOCK, files::read(&folder.path().join(LOCK))?);
        Ok(())
    }
}

/// The folders of the workspace's own crates that `manifest` depends on.
fn folders_used_by(manifest: &DocumentMut, root: &DocumentMut) -> Vec<String> {
    let shared = &root["workspace"]["dependencies"];
    let used = manifest.get("dependencies").and_then(Item::as_table);
    let folder = |(name, _): (&str, &Item)| folder_of(shared.get(name)?).map(String::from);
    used.into_iter().flatten().filter_map(folder).collect()
}

fn folder_of(dependency: &Item) -> Option<&str> {
    dependency.get("path")?.as_str()
}
