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
use course::{Course, Part, Side};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use plumbing::files;

use super::state::Event;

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
            .map(|lesson| lesson.path(Part::Answer(Side::Exercises)));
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
                thread::sleep(Duration::from_micros(200));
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
    let answers = course.root.join(Side::Exercises.folder());
    let in_answers = answers.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let _ = match event {
            // These come from our own reading of the files.
            Ok(event) if event.kind.is_access() => Ok(()),
            Ok(event)
                if event
                    .paths
                    .iter()
                    .any(|path| !path.starts_with(&in_answers) && files::is_source(path)) =>
            {
                events.send(Event::CourseChanged)
            }
            _ => events.send(Event::FileChanged),
        };
    })?;
    watcher.watch(&answers, RecursiveMode::NonRecursive)?;
    for folder in course::layout::LIBRARIES {
        watcher.watch(&course.root.join(folder), RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}
