//! A temporary copy of the course, for tests that drive the real programs.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use checker::{Course, Kit, Side, files};
use tempfile::TempDir;

const COPIED: [&str; 11] = [
    ".cargo",
    ".gitignore",
    "Cargo.lock",
    "Cargo.toml",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "crates",
    "docs",
    "solutions",
    "xtask",
];

pub struct TestCourse {
    _folder: TempDir,
    /// It has a space in it.
    pub root: PathBuf,
    target: PathBuf,
}

impl TestCourse {
    /// The first `lessons` lessons, with untouched starters whatever is in `exercises/`. The
    /// libraries are those already built for the real course.
    pub fn new(lessons: usize) -> Self {
        let real = Course::find().unwrap();
        let kit = Kit::ready(&real).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("my course");
        let copy = |from: &Path| {
            for file in files::below(from)
                .unwrap()
                .iter()
                .filter(|file| file.exists())
            {
                let copy = root.join(file.strip_prefix(&real.root).unwrap());
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                fs::copy(file, &copy).unwrap();
                // Cargo goes by these times, and would build our own crates again.
                let modified = file.metadata().unwrap().modified().unwrap();
                fs::File::options()
                    .append(true)
                    .open(copy)
                    .unwrap()
                    .set_modified(modified)
                    .unwrap();
            }
        };
        for name in COPIED.into_iter().chain(["exercises/Cargo.toml"]) {
            copy(&real.root.join(name));
        }
        for (i, lesson) in real.lessons.iter().enumerate() {
            if i < lessons {
                copy(&real.page_path(lesson));
                files::write(
                    &root.join(lesson.file(Side::Exercises)),
                    lesson.starter().unwrap(),
                )
                .unwrap();
            } else {
                fs::remove_dir_all(root.join(Course::LESSONS).join(&lesson.id)).unwrap();
            }
        }
        Self {
            _folder: folder,
            root,
            target: kit.folder.ancestors().nth(2).unwrap().into(),
        }
    }

    /// `program`, set to run in the copy.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &self.target);
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().contains("COLOR"))
        {
            command.env_remove(name);
        }
        command
    }

    pub fn read(&self, file: &str) -> String {
        files::read_text(&self.root.join(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        files::write(&self.root.join(file), content).unwrap();
    }

    /// A lesson's solution with each of these texts replaced, where it first occurs.
    pub fn solution_with(&self, id: &str, edits: &[(&str, &str)]) -> String {
        edits.iter().fold(
            self.read(&format!("solutions/{id}.rs")),
            |source, (old, new)| {
                assert!(source.contains(old), "{id} has no {old:?}");
                source.replacen(old, new, 1)
            },
        )
    }
}
