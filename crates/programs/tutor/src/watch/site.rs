//! Runs `cargo xtask play` for as long as `watch` runs.

use std::{
    env,
    io::{self, BufRead, BufReader},
    process::{Command, Stdio},
    sync::mpsc::Sender,
    thread,
};

use anyhow::Result;
use course::Lesson;
use sandbox::ProcessGroup;

use super::state::Event;

/// What it prints comes back as events. Dropping the result ends it.
pub fn start(lesson: &Lesson, events: Sender<Event>) -> Result<ProcessGroup> {
    let (output, writer) = io::pipe()?;
    let mut command = Command::new(env::current_exe()?);
    command
        .args(["play", &lesson.id])
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    thread::spawn(move || {
        let mut printed = String::new();
        for line in BufReader::new(output).lines().map_while(Result::ok) {
            printed += &format!("{line}\n");
            let _ = events.send(Event::SiteOutput(printed.trim_end().into()));
        }
    });
    Ok(sandbox::spawn(&mut command)?)
}
