//! The lessons of a copy of the course, and where their files are.

mod handout;
pub mod layout;
mod lesson;
mod select;
mod tolerance;

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use plumbing::files;

pub use layout::{Part, Side};
pub use lesson::{Lesson, Step, Suspects};
pub use tolerance::Tolerance;

#[derive(Clone)]
pub struct Course {
    pub root: PathBuf,
    /// In the order that they are taken.
    pub lessons: Vec<Lesson>,
    handout: Option<handout::Settings>,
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
            handout: handout::Settings::load(root)?,
        })
    }
}
