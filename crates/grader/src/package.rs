//! A cut-down copy of the course that builds by itself, and the zip that it goes into.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Cursor, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use checker::cargo;
use course::{Course, Lesson, Part, Side};
use plumbing::files;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

/// Only what is named here goes in, so that an instructor's own files never do.
const BESIDE_THE_CRATES: [&str; 8] = [
    ".cargo/config.toml",
    ".gitattributes",
    ".gitignore",
    "Cargo.lock",
    "Cargo.toml",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "exercises/Cargo.toml",
];
/// Not `tests` or `examples`, which hold answers.
const OF_A_CRATE: [&str; 4] = ["Cargo.toml", "assets", "build.rs", "src"];
const NEVER: [&str; 2] = ["author", "fixture"];

/// Files by their paths, which have `/` between their parts.
#[derive(Default)]
pub struct Package(pub BTreeMap<String, Vec<u8>>);

impl Package {
    /// The workspace with these `lessons` as starters, without the solutions or the crates that
    /// are `left_out`.
    pub fn workspace(course: &Course, lessons: &[&Lesson], left_out: &[&str]) -> Result<Self> {
        let mut package = Self::default();
        for path in BESIDE_THE_CRATES {
            package.copy(course, &course.root.join(path))?;
        }
        let mut crates = files::entries(&course.root.join("crates"))?;
        crates.retain(|folder| {
            !NEVER
                .iter()
                .chain(left_out)
                .any(|name| folder.ends_with(name))
        });
        for folder in crates.iter().chain([&course.root.join("xtask")]) {
            for part in OF_A_CRATE {
                package.copy(course, &folder.join(part))?;
            }
        }
        for lesson in lessons {
            package.copy(course, &lesson.path(Part::Folder))?;
            package.put(&lesson.file(Side::Exercises), lesson.read(Part::Starter)?);
        }

        let is_absent = |line: &str| {
            let named = course
                .lessons
                .iter()
                .find(|lesson| line.contains(&format!("\"{}\"", lesson.id)));
            named.is_some_and(|named| lessons.iter().all(|lesson| lesson.id != named.id))
                || NEVER.iter().any(|name| {
                    line.starts_with(&format!("{name}.")) || line.starts_with(&format!("{name} ="))
                })
        };
        let manifests = package.0.keys().filter(|path| path.ends_with("Cargo.toml"));
        for path in manifests.cloned().collect::<Vec<_>>() {
            let manifest = without_lines(&package.text(&path), is_absent);
            package.put(&path, manifest.replace("\"solutions\", ", ""));
        }
        package.trim_lock_file(course)?;
        Ok(package)
    }

    /// Copies a file or a folder of the course, if it is there.
    pub fn copy(&mut self, course: &Course, path: &Path) -> Result<()> {
        for file in files::below(path)?.iter().filter(|file| file.exists()) {
            let name = file
                .strip_prefix(&course.root)?
                .to_string_lossy()
                .replace('\\', "/");
            self.put(&name, files::read(file)?);
        }
        Ok(())
    }

    pub fn put(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), content.into());
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8_lossy(&self.0[path]).into()
    }

    /// Has cargo drop what is no longer needed from the lock file, so that `--locked` works.
    fn trim_lock_file(&mut self, course: &Course) -> Result<()> {
        let folder = tempfile::tempdir()?;
        for (path, content) in &self.0 {
            files::write(&folder.path().join(path), content)?;
        }
        let output = cargo(course)
            .args(["update", "--workspace", "--offline", "--manifest-path"])
            .arg(folder.path().join("Cargo.toml"))
            .output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "cargo does not accept the cut-down course:\n{complaint}"
        );
        let lock = files::read_text(&folder.path().join("Cargo.lock"))?;

        // Cargo would warn, on every command, of a build setting for a crate that is gone.
        let manifest = self.text("Cargo.toml");
        if let Some((before, settings)) = manifest.split_once(BUILD_SETTINGS) {
            let is_gone = |line: &str| {
                let name = line.split(['.', ' ']).next().unwrap_or_default();
                line.contains("opt-level")
                    && !line.starts_with('#')
                    && !lock.contains(&format!("name = \"{name}\""))
            };
            self.put(
                "Cargo.toml",
                [before, BUILD_SETTINGS, &without_lines(settings, is_gone)].concat(),
            );
        }
        self.put("Cargo.lock", lock);
        Ok(())
    }

    /// Moves every file into `folder`.
    pub fn inside(self, folder: &str) -> Self {
        Self(
            self.0
                .into_iter()
                .map(|(path, content)| (format!("{folder}/{path}"), content))
                .collect(),
        )
    }

    /// `kind` goes into the zip's comment, where [`ensure_replaceable`] looks for it.
    pub fn write_zip(&self, path: &Path, kind: &str) -> Result<()> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(kind)?;
        for (name, content) in &self.0 {
            let mode = if content.starts_with(b"#!/") {
                0o755
            } else {
                0o644
            };
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(content)?;
        }
        files::write(&std::path::absolute(path)?, zip.finish()?.into_inner())
    }
}

const BUILD_SETTINGS: &str = "[profile.dev.package]";

/// So that a slip of the keyboard cannot replace anything but an earlier zip of this `kind`.
pub fn ensure_replaceable(path: &Path, kind: &str) -> Result<()> {
    let is_zip = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("zip"));
    ensure!(
        is_zip,
        "`--out` names the zip to write, so it has to end in `.zip`"
    );
    let old = File::open(path)
        .ok()
        .and_then(|file| ZipArchive::new(file).ok());
    ensure!(
        !path.exists() || old.is_some_and(|zip| zip.comment() == kind.as_bytes()),
        "{} is not a {kind}, so it stays as it is: choose another `--out`",
        path.display()
    );
    Ok(())
}

fn without_lines(text: &str, unwanted: impl Fn(&str) -> bool) -> String {
    text.split_inclusive('\n')
        .filter(|line| !unwanted(line))
        .collect()
}
