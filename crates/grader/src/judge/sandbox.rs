//! Which sandbox students' code gets. The sandbox itself is the checker's.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow};
#[cfg(target_os = "linux")]
use checker::sandbox::{Sandbox, Walls};
use checker::{Confinement, Kit, Limits, PrivatePaths, Workbench};
use course::Course;

/// A workbench for other people's code, so far without a sandbox.
pub fn workbench(kit: Kit, scratch: &Path) -> Workbench {
    Workbench {
        // Students are graded side by side, and each one's steps in turn.
        jobs: 1,
        private: PrivatePaths::around(&kit, scratch),
        // The same on every machine, so a step that prints its folder tells nothing of this one.
        run_scratch: Some(PathBuf::from("/tmp")).filter(|it| tempfile::tempdir_in(it).is_ok()),
        compiler_limits: Limits {
            file_bytes: 128 << 20,
            ..Limits::COMPILER
        },
        ..Workbench::new(kit, scratch.into())
    }
}

/// The sandbox, having checked that it hides the course and the `private` paths.
pub fn confinement(course: &Course, kit: &Kit, private: &[&Path]) -> Result<Arc<dyn Confinement>> {
    #[cfg(target_os = "linux")]
    if let Some(walls) = Walls::landlock() {
        let sandbox = Sandbox::new(course, kit, walls)?;
        for path in private.iter().chain([&course.root.as_path()]) {
            sandbox.ensure_hidden(path)?;
        }
        return Ok(Arc::new(sandbox));
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (course, kit, private);
    Err(anyhow!(
        "there is no sandbox here for students' code: it needs Linux 5.13 or later, with Landlock. \
         \"Windows and macOS\" in docs/instructors.md shows how to grade in WSL or a container. \
         `--no-sandbox` goes on without one, and lets their code do all that you can do"
    ))
}

/// For a hosted container, which may lack Landlock but runs us as root. There, students' code runs
/// as a user who cannot enter the `private` folders.
pub fn hosted(course: &Course, kit: &Kit, private: &[&Path]) -> Result<Arc<dyn Confinement>> {
    #[cfg(target_os = "linux")]
    if Walls::landlock().is_none() {
        let walls = Walls::another_user(private)?;
        return Ok(Arc::new(Sandbox::new(course, kit, walls)?));
    }
    confinement(course, kit, private)
}
