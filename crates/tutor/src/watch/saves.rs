//! Finds out which lessons were saved.
//!
//! Editors save in many ways, and each makes other events. So an event only prompts a look at the
//! files, and what counts is how they differ from the last look.

use std::{
    fs,
    path::PathBuf,
    sync::mpsc::Sender,
    thread,
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result};
use checker::{Course, Side};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::Event;

/// How long an editor may take between emptying or deleting a file and writing it.
const GAP_IN_A_SAVE: Duration = Duration::from_millis(150);
const POLLING: Duration = Duration::from_millis(100);
/// Events stop if the folder itself is replaced, as a checkout may do.
const WITH_EVENTS: Duration = Duration::from_secs(1);

type State = Option<(Option<SystemTime>, Vec<u8>)>;

pub struct Saves {
    files: Vec<(PathBuf, State)>,
    last_look: Instant,
    watcher: Option<RecommendedWatcher>,
}

fn state(path: &PathBuf) -> State {
    let content = fs::read(path).ok()?;
    Some((fs::metadata(path).ok()?.modified().ok(), content))
}

impl Saves {
    /// Polls if there is nowhere to send events.
    pub fn new(course: &Course, events: Option<Sender<Event>>) -> Result<Self> {
        let watcher = events.map(|events| watcher(course, events)).transpose();
        let paths = course
            .lessons
            .iter()
            .map(|lesson| course.answer_path(lesson, Side::Exercises));
        Ok(Self {
            watcher: watcher
                .context("could not watch for changes: try `cargo xtask watch --poll`")?,
            files: paths.map(|path| (path.clone(), state(&path))).collect(),
            last_look: Instant::now(),
        })
    }

    pub fn due(&self) -> bool {
        self.last_look.elapsed()
            >= if self.watcher.is_some() {
                WITH_EVENTS
            } else {
                POLLING
            }
    }

    /// The indices of the lessons that changed since the last look.
    pub fn look(&mut self) -> Vec<usize> {
        let started = Instant::now();
        let mut changed = Vec::new();
        for (i, (path, known)) in self.files.iter_mut().enumerate() {
            let mut now = state(path);
            if now == *known {
                continue;
            }
            let half_saved =
                |now: &State| now.as_ref().is_none_or(|(_, content)| content.is_empty());
            while half_saved(&now) && started.elapsed() < GAP_IN_A_SAVE {
                thread::sleep(Duration::from_millis(2));
                now = state(path);
            }
            *known = now;
            changed.push(i);
        }
        self.last_look = Instant::now();
        changed
    }
}

fn watcher(course: &Course, events: Sender<Event>) -> notify::Result<RecommendedWatcher> {
    let crates = course.root.join("crates");
    let in_crates = crates.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let _ = match event {
            // Our own reading makes these.
            Ok(event) if event.kind.is_access() => Ok(()),
            Ok(event) if event.paths.iter().any(|path| path.starts_with(&in_crates)) => {
                events.send(Event::CourseChanged)
            }
            _ => events.send(Event::Stirred),
        };
    })?;
    watcher.watch(
        &course.root.join(Side::Exercises.folder()),
        RecursiveMode::NonRecursive,
    )?;
    for name in ["course", "figure", "polyreg"] {
        watcher.watch(&crates.join(name), RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}
