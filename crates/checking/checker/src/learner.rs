//! Checks a learner's files. Verdicts are cached, so progress follows from the files alone, and an
//! unchanged lesson is not built again.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::PathBuf,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use course::{Course, Lesson, Part, Side};
use plumbing::{cores, files, parallel_map};
use record::{MAIN, Request};
use sandbox::Cancel;
use source::{Outline, line_at};

use crate::{
    build::{Profile, Program, build},
    cache::{self, Entry, Key},
    check::{Judgement, check},
    diagnosis::{Cause, Diagnosis, Place},
    harness::Harness,
    kit::Kit,
    picture::Picture,
    run::{Run, run},
    verdict::{Status, StepVerdict, Verdict},
};

pub struct Checker<'a> {
    pub course: &'a Course,
    pub side: Side,
    harness: Harness,
}

/// A lesson's settings and the learner's file, as they were at one moment.
pub struct Answer {
    pub lesson: Lesson,
    /// `None` if the file is missing.
    pub source: Option<Vec<u8>>,
    pub key: Key,
}

impl<'a> Checker<'a> {
    pub fn new(course: &'a Course, side: Side) -> Result<Self> {
        ensure!(
            side == Side::Exercises || course.has_solutions(),
            "the solutions are not available in this copy of the course"
        );
        let scratch = course.state_folder().join("scratch");
        Ok(Self {
            course,
            side,
            harness: Harness::for_user(Kit::locate(course)?, &scratch),
        })
    }

    /// Once `cancel` is set, its work fails with `Cancelled`.
    pub fn cancelled_by(mut self, cancel: Cancel) -> Self {
        self.harness = self.harness.cancelled_by(cancel);
        self
    }

    pub fn kit(&self) -> &Kit {
        self.harness.kit()
    }

    /// The harness, after its libraries have been built.
    pub fn harness(&self) -> Result<&Harness> {
        self.kit().build(self.course)?;
        Ok(&self.harness)
    }

    /// The [`listed_verdict`](Self::listed_verdict) of each.
    pub fn verdicts(&self, lessons: &[&Lesson]) -> Result<Vec<Verdict>> {
        let verdicts = parallel_map(lessons, cores(), |lesson| self.listed_verdict(lesson));
        verdicts.into_iter().collect()
    }

    pub fn all_verdicts(&self) -> Result<Vec<Verdict>> {
        self.verdicts(&Vec::from_iter(&self.course.lessons))
    }

    /// The verdict for a list of lessons, in which every untouched starter is `todo` and needs no
    /// build. It differs from [`verdict`](Self::verdict) only for the warm-up's starter.
    pub fn listed_verdict(&self, lesson: &Lesson) -> Result<Verdict> {
        if lesson.is_warm_up() {
            let starter = lesson.read(Part::Starter)?;
            let answer = fs::read(lesson.path(Part::Answer(self.side)));
            if answer.is_ok_and(|source| source == starter.as_bytes()) {
                return Ok(self.untouched(lesson, &starter));
            }
        }
        self.verdict(lesson)
    }

    /// The verdict on a lesson's file as it is now.
    pub fn verdict(&self, lesson: &Lesson) -> Result<Verdict> {
        Ok(self.check(lesson, &|_| {})?.1)
    }

    /// The same, with the answer that it is for. See [`check`] for `on_early_verdict`.
    pub fn check(
        &self,
        lesson: &Lesson,
        on_early_verdict: &dyn Fn(&Verdict),
    ) -> Result<(Answer, Verdict)> {
        let _lock = self.lock(lesson, "lock")?;
        let answer = self.read(lesson)?;
        let has_plots = |verdict: &Verdict| verdict.figures.iter().all(|path| path.is_file());
        if let Some(verdict) = self
            .entry(lesson, "verdict")
            .get(&answer.key)
            .filter(has_plots)
        {
            return Ok((answer, verdict));
        }
        let mut judgement = self.judge(&answer, on_early_verdict)?;
        judgement.verdict.figures = self.draw(lesson, &judgement.pictures)?;
        // The snapshots may have changed while they were read.
        let is_reliable =
            !judgement.was_interrupted && self.conditions(lesson)? == answer.key.conditions;
        let key = if is_reliable {
            &answer.key
        } else {
            &Key::default()
        };
        self.entry(lesson, "pictures")
            .put(key, &judgement.pictures)?;
        self.entry(lesson, "verdict").put(key, &judgement.verdict)?;
        Ok((answer, judgement.verdict))
    }

    /// Whether the lesson's file, as it is now, has been seen to pass. This builds nothing.
    pub fn known_to_pass(&self, lesson: &Lesson) -> bool {
        let answer = self.read(lesson).ok();
        let verdict = answer.and_then(|it| self.entry(lesson, "verdict").get(&it.key));
        verdict.is_some_and(|verdict: Verdict| verdict.passed())
    }

    /// The plots that go with the lesson's latest verdict.
    pub fn pictures(&self, lesson: &Lesson) -> Vec<Picture> {
        let latest = self.entry(lesson, "pictures").latest();
        latest.map(|(_, pictures)| pictures).unwrap_or_default()
    }

    /// The lesson's program as its file is now, for [`run_main`](Self::run_main). `None` if the
    /// file is missing or `main` does not compile.
    pub fn experiment(&self, lesson: &Lesson) -> Result<Option<Program>> {
        let Some(source) = self.read(lesson)?.source else {
            return Ok(None);
        };
        let build = build(
            self.harness()?,
            lesson,
            (self.side, &source),
            Profile::Full,
            &drop,
        )?;
        Ok(build.program_for(MAIN).cloned())
    }

    /// `sliders` is the environment variable that sets them.
    pub fn run_main(&self, program: &Program, sliders: Option<(String, String)>) -> Result<Run> {
        let request = Request {
            sliders,
            ..Request::new(MAIN, None)
        };
        run(&self.harness, program, &request)
    }

    /// The place for one kind of cached result about a lesson.
    pub fn entry(&self, lesson: &Lesson, kind: &str) -> Entry {
        Entry(self.state(lesson, &format!("{kind}.json")))
    }

    /// Waits until no other thread or program holds this `kind` of lock on the lesson.
    pub fn lock(&self, lesson: &Lesson, kind: &str) -> Result<File> {
        loop {
            self.harness.cancel().check()?;
            match files::try_lock(&self.state(lesson, kind))? {
                Some(lock) => return Ok(lock),
                None => thread::sleep(Duration::from_millis(2)),
            }
        }
    }

    /// A path for the lesson's temporary files, with this extension.
    fn state(&self, lesson: &Lesson, extension: &str) -> PathBuf {
        let folder = self.course.state_folder().join(self.side.folder());
        folder.join(&lesson.id).with_extension(extension)
    }

    fn judge(&self, answer: &Answer, on_early_verdict: &dyn Fn(&Verdict)) -> Result<Judgement> {
        let (lesson, starter) = (&answer.lesson, answer.lesson.read(Part::Starter)?);
        let verdict = match &answer.source {
            None => self.missing(lesson),
            // The warm-up's starter is built, because the learner is meant to see its error.
            Some(source) if source == starter.as_bytes() && !lesson.is_warm_up() => {
                self.untouched(lesson, &starter)
            }
            Some(source) => {
                let folder = self.state(lesson, "build");
                // An exercise is edited again and again, and a solution is checked once.
                let profile = match self.side {
                    Side::Exercises => Profile::Incremental(&folder),
                    Side::Solutions => Profile::Full,
                };
                return check(
                    self.harness()?,
                    lesson,
                    (self.side, source),
                    profile,
                    on_early_verdict,
                );
            }
        };
        Ok(Judgement {
            verdict,
            pictures: Vec::new(),
            was_interrupted: false,
        })
    }

    /// The settings are read again, since they may have changed while `watch` or the site runs.
    fn read(&self, lesson: &Lesson) -> Result<Answer> {
        let (conditions, path) = (
            self.conditions(lesson)?,
            lesson.path(Part::Answer(self.side)),
        );
        let source = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.with_context(|| format!("could not read {}", path.display()))?),
        };
        Ok(Answer {
            lesson: lesson.reloaded()?,
            key: Key {
                conditions,
                source: String::from_utf8_lossy(source.as_deref().unwrap_or(b"\0missing")).into(),
            },
            source,
        })
    }

    fn conditions(&self, lesson: &Lesson) -> Result<String> {
        // A verdict holds the paths of its plots, so it depends on the course's folder too.
        let root = self.course.root.as_os_str().as_encoded_bytes();
        cache::conditions(&self.harness, lesson, root)
    }

    /// Replaces the lesson's earlier plots, and returns the new files.
    fn draw(&self, lesson: &Lesson, pictures: &[Picture]) -> Result<Vec<PathBuf>> {
        let folder = self.state(lesson, "");
        files::remove(&folder)?;
        let mut paths = Vec::new();
        for picture in pictures {
            if let Some(figure) = &picture.yours {
                let path = folder.join(format!("{}.svg", picture.name));
                files::write(&path, figure.to_svg()?)?;
                paths.push(path);
            }
        }
        Ok(paths)
    }

    fn missing(&self, lesson: &Lesson) -> Verdict {
        let mut message = format!("{} is missing.", lesson.file(self.side));
        if self.side == Side::Exercises {
            message += &format!(
                " `cargo xtask reset {}` brings back the starter.",
                lesson.id
            );
        }
        Verdict::unbuilt(lesson, vec![message.into()])
    }

    /// A starter needs no build to show that all its steps are still to do.
    fn untouched(&self, lesson: &Lesson, starter: &str) -> Verdict {
        let outline = Outline::of(starter);
        let steps = lesson.steps.iter().map(|step| {
            let bytes = outline.bytes_of(&step.name).unwrap_or_default();
            let todo = starter[bytes.clone()].find("todo!");
            let line = line_at(starter, bytes.start + todo.unwrap_or_default());
            let diagnosis = Diagnosis {
                place: Place::new(&lesson.file(self.side), starter, line),
                ..todo.map_or(Cause::Unmended, |_| Cause::Todo).into()
            };
            StepVerdict::new(&step.name, Status::Todo, Some(diagnosis))
        });
        Verdict::new(lesson, steps.collect(), Vec::new())
    }
}
