//! The learner's answers as they are now: verdicts, hints, and programs to experiment with.

use std::{
    collections::BTreeMap,
    fs,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;
use checker::{Checker, Status};
use course::{Course, Lesson, Part, Side};
use explain::hints;
use plumbing::{Digest, cores, parallel_map};
use sandbox::Cancel;
use serde::Serialize;

use crate::experiment::Experiment;

pub struct Live<'a> {
    pub course: &'a Course,
    pub side: Side,
    saves: Mutex<BTreeMap<&'a str, Arc<Save<'a>>>>,
}

/// One version of a lesson's file. Work on it is cancelled when the next is seen.
#[derive(Default)]
struct Save<'a> {
    version: String,
    outdated: Cancel,
    experiment: Mutex<Option<Arc<Experiment<'a>>>>,
}

/// Keys that change when the files do.
#[derive(Serialize)]
pub struct Versions<'a> {
    answers: BTreeMap<&'a str, String>,
    /// For the hints that were given, and the choices in the questions.
    clicks: String,
}

impl<'a> Live<'a> {
    pub fn new(course: &'a Course, side: Side) -> Self {
        let saves = Mutex::default();
        Self {
            course,
            side,
            saves,
        }
    }

    pub fn versions(&self) -> Versions<'a> {
        let mut clicks = Digest::default();
        let mut answers = BTreeMap::new();
        // What is not there yet adds nothing.
        let _ = clicks.add_files(&self.course.questions_file());
        for lesson in &self.course.lessons {
            let _ = clicks.add_files(&hints::folder(self.course, lesson));
            answers.insert(lesson.id.as_str(), self.save(lesson).version.clone());
        }
        let clicks = clicks.key();
        Versions { answers, clicks }
    }

    /// Its work on this lesson is cancelled by the next save.
    pub fn checker(&self, lesson: &'a Lesson) -> Result<Checker<'a>> {
        let flag = self.save(lesson).outdated.clone();
        Ok(Checker::new(self.course, self.side)?.cancelled_by(flag))
    }

    pub fn statuses(&self) -> Result<Vec<Status>> {
        let checker = Checker::new(self.course, self.side)?;
        // One core is left for the lesson that is open.
        let status = |lesson: &Lesson| Ok(checker.listed_verdict(lesson)?.status);
        let statuses = parallel_map(&self.course.lessons, (cores() - 1).max(1), status);
        statuses.into_iter().collect()
    }

    /// Compiled once for each save.
    pub fn experiment(&self, lesson: &'a Lesson) -> Result<Arc<Experiment<'a>>> {
        let save = self.save(lesson);
        let mut kept = locked(&save.experiment);
        if let Some(experiment) = &*kept {
            return Ok(Arc::clone(experiment));
        }
        let experiment = Experiment::new(self.checker(lesson)?, lesson)?;
        Ok(Arc::clone(kept.insert(Arc::new(experiment))))
    }

    fn save(&self, lesson: &'a Lesson) -> Arc<Save<'a>> {
        let mut saves = locked(&self.saves);
        let path = lesson.path(Part::Answer(self.side));
        let mut digest = Digest::default();
        digest.add(fs::read(&path).unwrap_or_default());
        // An edit that is undone between two looks may have been checked in between.
        digest.add(format!(
            "{:?}",
            path.metadata().and_then(|it| it.modified()).ok()
        ));
        let (save, version) = (saves.entry(&lesson.id).or_default(), digest.key());
        if save.version != version {
            save.outdated.set();
            *save = Arc::new(Save {
                version,
                ..Save::default()
            });
        }
        Arc::clone(save)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
