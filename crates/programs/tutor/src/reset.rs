//! Restores a starter, after saving what it replaces.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use course::{Course, Lesson, Part, Side};
use plumbing::files;

use crate::show;

/// Outside `target/`, which `cargo clean` deletes.
const BACKUPS: &str = ".backups";

/// Returns what to tell the learner.
pub fn run(course: &Course, lesson: &Lesson) -> Result<String> {
    let (path, file) = (
        lesson.path(Part::Answer(Side::Exercises)),
        lesson.file(Side::Exercises),
    );
    let starter = lesson.read(Part::Starter)?;
    let mut message = format!("Restored the starter in {file}.");
    match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error).with_context(|| format!("could not read {file}")),
        Ok(answer) if answer == starter.as_bytes() => {
            return Ok(format!(
                "{file} is unchanged, so there is nothing to reset."
            ));
        }
        Ok(answer) => {
            let backup =
                back_up(&course.root.join(BACKUPS), &lesson.id, &answer).with_context(|| {
                    format!("could not save a backup in {BACKUPS}, so {file} is left as it is")
                })?;
            message += &format!(
                "\nYour answer is saved as {}\nTo get it back, copy it over that file.",
                show::path(course, &backup)
            );
        }
    }
    files::write(&path, starter)?;
    explain::hints::forget(course, lesson);
    Ok(message)
}

fn back_up(folder: &Path, id: &str, answer: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut number = 1;
    loop {
        let path = folder.join(format!("{id}-{number}.rs"));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => {
                let mut file = created?;
                file.write_all(answer)?;
                file.sync_all()?;
                return Ok(path);
            }
        }
    }
}
