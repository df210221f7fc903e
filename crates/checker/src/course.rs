//! A copy of the course on disk, and where things are in it.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{Lesson, files};

/// Whose answers are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Exercises,
    Solutions,
}

impl Side {
    pub fn folder(self) -> &'static str {
        match self {
            Self::Exercises => "exercises",
            Self::Solutions => "solutions",
        }
    }
}

pub struct Course {
    pub root: PathBuf,
    /// In the order that they are taken.
    pub lessons: Vec<Lesson>,
}

impl Course {
    /// One folder for each lesson, with its steps, starter and snapshots.
    pub const LESSONS: &str = "crates/course/lessons";

    /// The course that the current folder is in.
    pub fn find() -> Result<Self> {
        let here = env::current_dir().context("could not read the current folder")?;
        let root = here
            .ancestors()
            .find(|dir| dir.join(Self::LESSONS).is_dir());
        Self::open(root.with_context(|| {
            let here = here.display();
            format!("{here} is not inside the course: change to its folder first")
        })?)
    }

    pub fn open(root: &Path) -> Result<Self> {
        let folders = files::entries(&root.join(Self::LESSONS))?.into_iter();
        let lessons = folders.filter(|path| path.is_dir()).map(Lesson::load);
        Ok(Self {
            root: root.into(),
            lessons: lessons.collect::<Result<_>>()?,
        })
    }

    pub fn answer_path(&self, lesson: &Lesson, side: Side) -> PathBuf {
        self.root.join(lesson.file(side))
    }

    pub fn page_path(&self, lesson: &Lesson) -> PathBuf {
        self.root.join(lesson.page())
    }

    /// False in a handout.
    pub fn has_solutions(&self) -> bool {
        self.root.join(Side::Solutions.folder()).is_dir()
    }

    /// For what can be made again: verdicts, plots and the report.
    pub fn state_folder(&self) -> PathBuf {
        self.root.join("target").join("polylings")
    }
}
