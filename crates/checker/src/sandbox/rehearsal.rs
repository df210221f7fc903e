//! Runs a learner's steps as the grader will, so that what passes a check also earns its points.

use std::{
    path::Path,
    process::{Command, Stdio},
    sync::OnceLock,
};

use anyhow::{Context, Result};
use record::EVENTS_FILE;

use super::{Rules, Walls};
use crate::{Guard, Kit, Limits, platform, process};

/// Confines a step, unless the sandbox does not work here. The code is the learner's own, so no
/// harm comes of that.
pub(crate) fn rehearse(
    kit: &Kit,
    command: &mut Command,
    scratch: &Path,
) -> Result<Option<Box<dyn Guard>>> {
    static WALLS: OnceLock<Option<Walls>> = OnceLock::new();
    let program = Path::new(command.get_program());
    let walls = WALLS.get_or_init(|| {
        Walls::landlock().filter(|&walls| starts(kit, walls, program, scratch).unwrap_or(false))
    });
    let confine = |walls| Rules::to_run(kit)?.confine(walls, command, scratch);
    walls.map(confine).transpose()
}

/// Whether `program` gets as far as opening its record. It does not under some emulators, or on
/// the file systems that Docker Desktop shares with its host.
fn starts(kit: &Kit, walls: Walls, program: &Path, scratch: &Path) -> Result<bool> {
    let folder = tempfile::tempdir_in(scratch.parent().context("a scratch folder has a parent")?)?;
    let mut command = Command::new(program);
    command.current_dir(&folder).stdin(Stdio::null());
    kit.equip(&mut command)?;
    platform::limit(&mut command, &Limits::STEP);
    let guard = Rules::to_run(kit)?.confine(walls, &mut command, folder.path())?;
    process::run(command, &Limits::STEP, Some(&*guard), &|| Ok(()))?;
    Ok(folder.path().join(EVENTS_FILE).exists())
}
