//! Writes the events that the checker reads.

use std::{fs::File, io::Write, sync::OnceLock};

use anyhow::{Context, Result};
use record::{EVENTS_FILE, Event};

static FILE: OnceLock<File> = OnceLock::new();

pub(crate) fn open() -> Result<()> {
    let file = File::create(EVENTS_FILE)?;
    FILE.get_or_init(|| file);
    Ok(())
}

pub(crate) fn emit(event: &Event) -> Result<()> {
    let mut file = FILE.get().context("the record is not open")?;
    Ok(file.write_all(event.to_line()?.as_bytes())?)
}
