//! Where everything is. A lesson has three homes:
//!
//! ```text
//! exercises/NN_name.{md,rs}                 what the learner opens
//! crates/lessons/NN_name/                   what is handed out with it
//! solutions/NN_name.rs, solutions/NN_name/  what is private
//! ```

mod parts;

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::Result;
use plumbing::files;

use crate::{Course, Lesson};
pub(crate) use parts::SETTINGS;
pub use parts::{LESSONS, Part, Side};

/// What the instructor chose for a handout. A clone has none.
pub const HANDOUT_SETTINGS: &str = "handout.toml";
/// The exercises' manifest without its binaries, from when a handout is unpacked to its first use.
pub const UNPACKED_MANIFEST: &str = "crates/lessons/unpacked.toml";
/// The build script that finds the lessons' probes.
pub(crate) const LESSON_FINDER: &str = "crates/lessons/build.rs";
/// In a handout, the blank files of written answers, which go to `exercises/` on its first use.
pub const QUESTIONS: &str = "crates/lessons/questions";
/// The worked examples. Each one's name starts with its lesson's number.
pub const EXAMPLES: &str = "crates/lessons/examples";
/// No crate names it: it is patched into candle.
pub const NO_TOKENIZERS: &str = "crates/no-tokenizers";
/// The crates that answers are linked to.
pub const LIBRARIES: [&str; 7] = [
    "crates/figure",
    LESSONS,
    NO_TOKENIZERS,
    "crates/pinned-features",
    "crates/polyreg",
    "crates/probe",
    "crates/record",
];

/// The folder of the course that `folder` is in.
pub fn root_above(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|above| above.join(LESSONS).is_dir())
}

impl Lesson {
    pub fn path(&self, part: Part) -> PathBuf {
        self.root.join(part.of(&self.id))
    }

    pub fn read(&self, part: Part) -> Result<String> {
        files::read_text(&self.path(part))
    }

    /// The answer's path from the course's folder.
    pub fn file(&self, side: Side) -> String {
        Part::Answer(side).of(&self.id)
    }

    pub fn page(&self) -> String {
        Part::Page.of(&self.id)
    }

    /// The module of the `lessons` crate that holds its probes.
    pub fn module(&self) -> String {
        format!("l{}", self.id)
    }
}

impl Course {
    /// False in a handout.
    pub fn has_solutions(&self) -> bool {
        self.root.join(Side::Solutions.folder()).is_dir()
    }

    pub fn manifest(&self, side: Side) -> PathBuf {
        self.root.join(side.folder()).join("Cargo.toml")
    }

    /// Copies of the starters that a learner may have been given before: by the last handout, and
    /// by one of version 0.1.
    pub(crate) fn earlier_starters(&self, lesson: &Lesson) -> [PathBuf; 2] {
        let id = &lesson.id;
        [
            self.state_folder().join(format!("starters/{id}.rs")),
            self.root
                .join(format!("crates/course/lessons/{id}/starter.rs")),
        ]
    }

    /// Where cargo builds.
    pub fn target_folder(&self) -> PathBuf {
        self.root
            .join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
    }

    /// For what can be made again: verdicts, plots and the report.
    pub fn state_folder(&self) -> PathBuf {
        self.root.join("target").join("polylings")
    }

    /// What the learner chose in the lessons' questions, which `cargo clean` must not take.
    pub fn questions_file(&self) -> PathBuf {
        self.root.join(".questions.json")
    }

    /// The files and folders that the [`LIBRARIES`] are built from.
    pub fn library_sources(&self) -> Result<Vec<PathBuf>> {
        let mut sources = Vec::new();
        for folder in files::entries(&self.root.join(LESSONS))? {
            sources.extend(["probes.rs", "illustrations.rs"].map(|file| folder.join(file)));
        }
        for name in LIBRARIES {
            sources.extend(["Cargo.toml", "src"].map(|part| self.root.join(name).join(part)));
        }
        sources.extend(["Cargo.toml", "Cargo.lock"].map(|file| self.root.join(file)));
        sources.retain(|path| path.exists());
        Ok(sources)
    }
}
