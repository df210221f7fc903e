//! One copy of the course.

use std::{
    env,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use plumbing::files;
use serde::Deserialize;

use crate::{
    layout::{self, LIBRARIES, Part, Side},
    lesson::Lesson,
};

#[derive(Clone)]
pub struct Course {
    pub root: PathBuf,
    /// In the order that they are taken.
    pub lessons: Vec<Lesson>,
    handout: Option<HandoutSettings>,
}

impl Course {
    /// The course that the current folder is in.
    pub fn find() -> Result<Self> {
        let here = env::current_dir().context("could not read the current folder")?;
        Self::open(layout::root_above(&here).with_context(|| {
            let here = here.display();
            format!("{here} is not inside the course: change to its folder first")
        })?)
    }

    pub fn open(root: &Path) -> Result<Self> {
        let folders = files::entries(&root.join(layout::LESSONS))?.into_iter();
        let folders = folders.filter(|folder| folder.join(layout::SETTINGS).is_file());
        let load = |folder: PathBuf| {
            Lesson::load(
                root,
                &folder.file_name().unwrap_or_default().to_string_lossy(),
            )
        };
        Ok(Self {
            root: root.into(),
            lessons: folders.map(load).collect::<Result<_>>()?,
            handout: HandoutSettings::load(root)?,
        })
    }

    /// The lessons that a learner has still to do, in order. The warm-up is one of them only while
    /// no lesson passes.
    pub fn to_do(&self, passes: impl Fn(&Lesson) -> bool) -> impl Iterator<Item = &Lesson> {
        self.lessons
            .iter()
            .filter(move |lesson| match lesson.is_warm_up() {
                true => !self.lessons.iter().any(&passes),
                false => !passes(lesson),
            })
    }

    /// Whether the last hint may show the edit that mends a step, and not only its line.
    pub fn hints_show_edits(&self) -> bool {
        self.handout.as_ref().is_none_or(|it| it.hints_show_edits)
    }

    /// False in a handout.
    pub fn has_solutions(&self) -> bool {
        self.root.join(Side::Solutions.folder()).is_dir()
    }

    pub fn solution(&self, lesson: &Lesson) -> Result<String> {
        ensure!(
            self.has_solutions(),
            "the solution is not available in this copy of the course"
        );
        lesson.read(Part::Answer(Side::Solutions))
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

    /// Where cargo builds. As in cargo, a relative `CARGO_TARGET_DIR` starts at the current folder.
    pub fn target_folder(&self) -> PathBuf {
        let configured = env::var_os("CARGO_TARGET_DIR").and_then(|it| path::absolute(it).ok());
        configured.unwrap_or(self.root.join("target"))
    }

    /// The folder for files that can be made again: verdicts, plots and the report.
    pub fn state_folder(&self) -> PathBuf {
        self.root.join("target").join("polylings")
    }

    /// The learner's choices in the lessons' questions. It is outside `target`, which `cargo clean`
    /// deletes.
    pub fn questions_file(&self) -> PathBuf {
        self.root.join(".questions.json")
    }

    /// The files that the [`LIBRARIES`] are built from.
    pub fn library_sources(&self) -> Result<Vec<PathBuf>> {
        let mut places = Vec::from(["Cargo.toml", "Cargo.lock"].map(|it| self.root.join(it)));
        places.extend(LIBRARIES.map(|library| self.root.join(library)));
        let mut sources = Vec::new();
        for place in places {
            sources.extend(files::sources_below(&place)?);
        }
        sources.retain(|path| layout::is_compiled(path.strip_prefix(&self.root).unwrap_or(path)));
        Ok(sources)
    }
}

/// What the instructor chose for a handout.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct HandoutSettings {
    hints_show_edits: bool,
}

impl HandoutSettings {
    /// `None` in a clone.
    fn load(root: &Path) -> Result<Option<Self>> {
        let path = root.join(layout::HANDOUT_SETTINGS);
        if !path.exists() {
            return Ok(None);
        }
        toml::from_str(&files::read_text(&path)?)
            .map(Some)
            .with_context(|| format!("could not understand {}", path.display()))
    }
}
