//! The site, which `r` starts. It ends when its input does, so it cannot outlive `watch`.

use std::{
    io::{self, BufRead, BufReader, Write},
    process::{Child, Stdio},
    sync::mpsc::Sender,
    thread,
};

use anyhow::{Context, Result};
use course::{Course, Lesson};

use super::Event;

pub struct Site(Child);

impl Site {
    /// What it prints comes back as events.
    pub fn start(course: &Course, events: Sender<Event>) -> Result<Self> {
        let (output, writer) = io::pipe()?;
        let child = checker::cargo(course)
            .args([
                "run",
                "--quiet",
                "--package",
                "site",
                "--",
                "play",
                "--for-watch",
            ])
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()
            .context("could not run `cargo`")?;
        thread::spawn(move || {
            let mut said = String::new();
            for line in BufReader::new(output).lines().map_while(Result::ok) {
                // Each address starts afresh, and a complaint is added to it.
                if line.contains("http://127.0.0.1:") {
                    said.clear();
                }
                said += &format!("{line}\n");
                let _ = events.send(Event::SiteSaid(said.trim_end().into()));
            }
        });
        Ok(Self(child))
    }

    /// Opens the lesson in a browser. False if the site has ended.
    pub fn open(&mut self, lesson: &Lesson) -> bool {
        let input = self.0.stdin.as_mut();
        input.is_some_and(|input| writeln!(input, "{}", lesson.id).is_ok())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // While cargo builds it, nothing reads its input.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
