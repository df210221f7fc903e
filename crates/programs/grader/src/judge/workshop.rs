//! The compiler, the libraries and the sandbox for students' code.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use checker::{Harness, Kit};
use course::Course;
use sandbox::Isolation;

const NO_LANDLOCK: &str = "there is no sandbox here for students' code: it needs Linux 5.13 or later, with Landlock. \
    \"Windows and macOS\" in docs/instructors.md shows how to grade in WSL or a container. \
    `--no-sandbox` goes on without one, and lets their code do all that you can do";

pub struct Workshop {
    pub(super) kit: Kit,
    pub(super) isolation: Option<Isolation>,
}

impl Workshop {
    /// Builds and writes nothing yet. It fails unless the sandbox hides the course and the `private`
    /// paths. With `None`, there is no sandbox.
    pub fn locate(course: &Course, private: Option<&[&Path]>) -> Result<Self> {
        let (kit, mut isolation) = (Kit::locate(course)?, None);
        if let Some(private) = private {
            isolation = Some(sandbox::landlock().context(NO_LANDLOCK)?);
            let trial =
                Harness::for_grading(course, kit.clone(), &course.state_folder(), isolation)?;
            for path in private.iter().chain([&course.root.as_path()]) {
                trial.ensure_hidden(path)?;
            }
        }
        Ok(Self { kit, isolation })
    }

    /// For a hosted container, which may lack Landlock but runs us as root. There, students' code
    /// runs as a user who cannot enter the `private` folders.
    pub fn hosted(course: &Course, private: &[&Path]) -> Result<Self> {
        let kit = Kit::ready(course)?;
        let isolation = match sandbox::landlock() {
            Some(_) => Self::locate(course, Some(private))?.isolation,
            None => Some(sandbox::as_another_user(private)?),
        };
        Ok(Self { kit, isolation })
    }

    /// A folder that students' code can reach, even as a user who may not enter the course.
    pub fn build_folder(&self) -> Result<PathBuf> {
        Ok(self.kit.folder.join("../..").canonicalize()?)
    }
}
