//! A learner's checks. A verdict is kept under a key of all that it depends on, so progress
//! follows from the files and an unchanged lesson is not built again.

use std::{
    env, fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
};

use anyhow::{Context, Result, ensure};
use course::{Course, Lesson, Part, Side};
use plumbing::{Digest, cores, files, parallel_map};
use serde::{Deserialize, Serialize};

use crate::{Judgement, Kit, Outline, Picture, Status, StepVerdict, Verdict, Workbench, explain};

const VERDICT_FILE: &str = "verdict.json";
const PICTURES_FILE: &str = "pictures.json";

#[derive(Serialize, Deserialize)]
struct Remembered {
    key: String,
    verdict: Verdict,
}

pub struct Checker<'a> {
    pub course: &'a Course,
    pub side: Side,
    bench: Workbench,
    /// A newer checker may judge differently.
    own_build: String,
}

impl<'a> Checker<'a> {
    pub fn new(course: &'a Course, side: Side) -> Result<Self> {
        ensure!(
            side == Side::Exercises || course.has_solutions(),
            "the solutions are not available in this copy of the course"
        );
        let own = env::current_exe().and_then(fs::metadata).ok();
        let scratch = course.state_folder().join("scratch");
        Ok(Self {
            course,
            side,
            bench: Workbench::new(Kit::locate(course)?, scratch),
            own_build: format!("{:?}", own.map(|file| (file.len(), file.modified().ok()))),
        })
    }

    /// Makes checks fail with [`Cancelled`](crate::Cancelled) once `flag` is set.
    pub fn cancelled_by(mut self, flag: Arc<AtomicBool>) -> Self {
        self.bench.cancel = flag;
        self
    }

    pub fn kit(&self) -> &Kit {
        &self.bench.kit
    }

    pub fn verdicts(&self, lessons: &[&Lesson]) -> Result<Vec<Verdict>> {
        let verdicts = parallel_map(lessons, cores(), |lesson| self.verdict(lesson));
        verdicts.into_iter().collect()
    }

    /// The verdict on a lesson's file as it is now.
    pub fn verdict(&self, lesson: &Lesson) -> Result<Verdict> {
        let folder = self.folder(lesson);
        let _lock = files::lock(&folder.with_extension("lock"))?;
        let source = self.source(lesson)?;
        let key = self.key(lesson, source.as_deref())?;
        if let Some(verdict) = recall(&folder, &key) {
            return Ok(verdict);
        }
        let unrun = |verdict| Judgement {
            verdict,
            pictures: Vec::new(),
        };
        let starter = lesson.read(Part::Starter)?;
        let judgement = match source {
            None => unrun(self.missing(lesson)),
            Some(source) if source == starter.as_bytes() => unrun(self.untouched(lesson, &starter)),
            Some(source) => {
                self.bench.kit.build(self.course)?;
                let bench = Workbench {
                    // Answers are edited again and again; solutions are checked once.
                    incremental: (self.side == Side::Exercises)
                        .then(|| folder.with_extension("build")),
                    // All at once, since which step is the slow one is not known beforehand.
                    jobs: lesson.steps.len() + 1,
                    ..self.bench.clone()
                };
                bench.check(lesson, self.side, &source)?
            }
        };
        remember(&folder, key, judgement)
    }

    /// Whether the lesson's file, as it is now, has been seen to pass. This builds nothing.
    pub fn known_to_pass(&self, lesson: &Lesson) -> bool {
        let key = self
            .source(lesson)
            .and_then(|source| self.key(lesson, source.as_deref()));
        key.is_ok_and(|key| recall(&self.folder(lesson), &key).is_some_and(|known| known.passed()))
    }

    /// The plots that go with the lesson's latest verdict.
    pub fn pictures(&self, lesson: &Lesson) -> Result<Vec<Picture>> {
        let folder = self.folder(lesson);
        let _lock = files::lock(&folder.with_extension("lock"))?;
        Ok(serde_json::from_str(&files::read_text(
            &folder.join(PICTURES_FILE),
        )?)?)
    }

    fn source(&self, lesson: &Lesson) -> Result<Option<Vec<u8>>> {
        let path = lesson.path(Part::Answer(self.side));
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read
                .map(Some)
                .with_context(|| format!("could not read {}", path.display())),
        }
    }

    fn folder(&self, lesson: &Lesson) -> PathBuf {
        self.course
            .state_folder()
            .join(self.side.folder())
            .join(&lesson.id)
    }

    fn key(&self, lesson: &Lesson, source: Option<&[u8]>) -> Result<String> {
        let mut digest = Digest::default();
        digest.add(&self.own_build);
        digest.add(&self.bench.kit.key);
        // Verdicts hold the paths of their plots.
        digest.add(self.course.root.as_os_str().as_encoded_bytes());
        digest.add_files(&lesson.path(Part::Folder))?;
        source.into_iter().for_each(|source| digest.add(source));
        Ok(digest.key())
    }

    fn missing(&self, lesson: &Lesson) -> Verdict {
        let mut message = format!("{} is missing.", lesson.file(self.side));
        if self.side == Side::Exercises {
            message += &format!(
                " `cargo xtask reset {}` brings back the starter.",
                lesson.id
            );
        }
        Verdict::unbuilt(lesson, message)
    }

    /// A starter needs no build to show that all its steps are still to write.
    fn untouched(&self, lesson: &Lesson, starter: &str) -> Verdict {
        let outline = Outline::of(starter);
        let steps = lesson.steps.iter().map(|step| {
            let start = outline.bytes_of(&step.name).unwrap_or_default().start;
            let todo = start + starter[start..].find("todo!").unwrap_or_default();
            let line = starter[..todo].split('\n').count();
            let place = format!("{}:{line}", lesson.file(self.side));
            StepVerdict::new(&step.name, Status::Todo, explain::todo(&step.name, &place))
        });
        Verdict::of_steps(lesson, steps.collect())
    }
}

fn recall(folder: &Path, key: &str) -> Option<Verdict> {
    let text = fs::read_to_string(folder.join(VERDICT_FILE)).ok()?;
    let Remembered {
        key: its_key,
        verdict,
    } = serde_json::from_str(&text).ok()?;
    (its_key == key && verdict.figures.iter().all(|path| path.is_file())).then_some(verdict)
}

fn remember(folder: &Path, key: String, judgement: Judgement) -> Result<Verdict> {
    let Judgement {
        mut verdict,
        pictures,
    } = judgement;
    // Plots of an earlier run must not pass for this one's.
    if folder.exists() {
        fs::remove_dir_all(folder)
            .with_context(|| format!("could not clear {}", folder.display()))?;
    }
    for picture in &pictures {
        if let Some(figure) = &picture.yours {
            let path = folder.join(format!("{}.svg", picture.name));
            files::write(&path, figure.to_svg()?)?;
            verdict.figures.push(path);
        }
    }
    files::write(
        &folder.join(PICTURES_FILE),
        serde_json::to_string(&pictures)?,
    )?;
    let remembered = Remembered { key, verdict };
    files::write(
        &folder.join(VERDICT_FILE),
        serde_json::to_string(&remembered)?,
    )?;
    Ok(remembered.verdict)
}
