//! A learner's checks. Verdicts are remembered, so progress follows from the files and an unchanged
//! lesson is not built again.

use std::{
    fs,
    io::ErrorKind,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

use anyhow::{Context, Result, ensure};
use course::{Course, Lesson, Part, Side};
use plumbing::{cores, files, parallel_map};
use record::MAIN;
use source::line_at;

use crate::{
    Cause, Diagnosis, Expected, Judgement, Kit, Memo, Outline, Picture, Place, Program, Run,
    Specimen, Status, StepVerdict, Trace, Verdict, Workbench, conditions, memory, snapshot,
};

pub struct Checker<'a> {
    pub course: &'a Course,
    pub side: Side,
    bench: Workbench,
}

/// A lesson's settings and answer, as they were at one moment.
struct Reading {
    conditions: String,
    lesson: Lesson,
    source: Option<Vec<u8>>,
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
            bench: Workbench::new(Kit::locate(course)?, scratch),
        })
    }

    /// Makes checks fail with [`Cancelled`](crate::Cancelled) once `flag` is set.
    pub fn cancelled_by(mut self, flag: Arc<AtomicBool>) -> Self {
        self.bench.cancel = flag;
        self
    }

    /// Tells `listener` of a fresh verdict before `main` has run, and of compile errors before the
    /// other steps have. The verdict that is returned has the same status.
    pub fn foretelling(mut self, listener: impl Fn(&Verdict) + Send + Sync + 'static) -> Self {
        self.bench.listener = Some(Arc::new(listener));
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
        Ok(self.judged(lesson)?.1.as_told(lesson))
    }

    /// The same with suspect lines and traced values, which take up to five seconds to find.
    pub fn investigate(&self, lesson: &Lesson) -> Result<Verdict> {
        Ok(self.investigated(lesson)?.as_told(lesson))
    }

    pub(crate) fn investigated(&self, lesson: &Lesson) -> Result<Verdict> {
        // Not the verdict's own lock, for which a new save must not have to wait.
        let _searching = files::lock(&self.folder(lesson).with_extension("search"))?;
        let (reading, mut verdict) = self.judged(lesson)?;
        if let (Some(source), true) = (&reading.source, verdict.awaits_investigation()) {
            let expected = Expected::load(&reading.lesson)?;
            self.bench.kit.build(self.course)?;
            self.bench
                .investigate(&expected, self.side, source, &mut verdict)?;
            let _lock = files::lock(&self.folder(lesson).with_extension("lock"))?;
            if let Some(known) = self.memo(&reading).recall() {
                let verdict = verdict.clone();
                self.memo(&reading).keep(&Judgement { verdict, ..known })?;
            }
        }
        Ok(verdict)
    }

    /// The values in a step on the first input that it fails on, or else on the first of all.
    /// `None` if it does not compile.
    pub fn trace(&self, lesson: &Lesson, step: &str) -> Result<Option<Trace>> {
        let (Reading { lesson, source, .. }, verdict) = self.judged(lesson)?;
        let found = verdict.steps.iter().find(|it| it.name == step);
        let found = found.filter(|it| it.status != Status::CompileError);
        let (Some(found), Some(source)) = (found, source) else {
            return Ok(None);
        };
        self.bench.kit.build(self.course)?;
        let source = verdict.compiling_part(&source);
        let Some(specimen) = Specimen::new(&lesson, step, &source) else {
            return Ok(None);
        };
        let input = found.diagnosis.as_ref().and_then(|it| it.input.as_ref());
        let (cases, clues) = (
            snapshot::cases(&lesson, step)?,
            snapshot::clues(&lesson, step)?,
        );
        self.bench.trace_of(
            &specimen,
            &cases,
            &clues,
            input.map_or(0, |input| input.case),
        )
    }

    /// Whether the lesson's file, as it is now, has been seen to pass. This builds nothing.
    pub fn known_to_pass(&self, lesson: &Lesson) -> bool {
        let known = self
            .read(lesson)
            .ok()
            .and_then(|reading| self.memo(&reading).verdict());
        known.is_some_and(|verdict| verdict.passed())
    }

    /// The plots that go with the lesson's latest verdict.
    pub fn pictures(&self, lesson: &Lesson) -> Result<Vec<Picture>> {
        memory::pictures_in(&self.folder(lesson).with_extension("json"))
    }

    /// The lesson's program as its file is now, for [`run_main`](Self::run_main). `None` if `main`
    /// is not written out or does not compile. Keep it until the file changes.
    pub fn experiment(&self, lesson: &Lesson) -> Result<Option<Program>> {
        let Some(source) = self.read(lesson)?.source else {
            return Ok(None);
        };
        self.bench.kit.build(self.course)?;
        let build = self.bench.compile(lesson, self.side, &source)?;
        Ok(build.program.filter(|_| !build.broken.contains(MAIN)))
    }

    /// Runs `main` under the usual limits, with these environment variables.
    pub fn run_main(&self, program: &Program, variables: &[(&str, String)]) -> Result<Run> {
        self.bench.run_with(program, MAIN, variables)
    }

    fn judged(&self, lesson: &Lesson) -> Result<(Reading, Verdict)> {
        let _lock = files::lock(&self.folder(lesson).with_extension("lock"))?;
        let reading = self.read(lesson)?;
        let known = self.memo(&reading).verdict();
        let verdict = match known.filter(|it| it.figures.iter().all(|path| path.is_file())) {
            Some(verdict) => verdict,
            None => {
                let mut judgement = self.judge(&reading)?;
                self.draw(lesson, &mut judgement)?;
                // The snapshots may have changed while they were read.
                judgement.by_accident |= self.conditions(lesson)? != reading.conditions;
                self.memo(&reading).keep(&judgement)?;
                judgement.verdict
            }
        };
        Ok((reading, verdict))
    }

    fn judge(&self, Reading { lesson, source, .. }: &Reading) -> Result<Judgement> {
        let starter = lesson.read(Part::Starter)?;
        match source {
            None => Ok(self.missing(lesson).into()),
            Some(source) if source == starter.as_bytes() => {
                Ok(self.untouched(lesson, &starter).into())
            }
            Some(source) => {
                self.bench.kit.build(self.course)?;
                let bench = Workbench {
                    // Answers are edited again and again; solutions are checked once.
                    incremental: (self.side == Side::Exercises)
                        .then(|| self.folder(lesson).with_extension("build")),
                    // All at once, since which step is the slow one is not known beforehand.
                    jobs: lesson.steps.len() + 1,
                    ..self.bench.clone()
                };
                bench.check(lesson, self.side, source)
            }
        }
    }

    /// The settings are read anew, since a `Course` may be long-lived.
    fn read(&self, lesson: &Lesson) -> Result<Reading> {
        let path = lesson.path(Part::Answer(self.side));
        Ok(Reading {
            conditions: self.conditions(lesson)?,
            lesson: lesson.reloaded()?,
            source: match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                read => Some(read.with_context(|| format!("could not read {}", path.display()))?),
            },
        })
    }

    fn conditions(&self, lesson: &Lesson) -> Result<String> {
        // Verdicts hold the paths of their plots.
        conditions(
            &self.bench,
            lesson,
            self.course.root.as_os_str().as_encoded_bytes(),
        )
    }

    fn memo<'r>(&self, reading: &'r Reading) -> Memo<'r> {
        Memo {
            path: self.folder(&reading.lesson).with_extension("json"),
            conditions: &reading.conditions,
            source: reading.source.as_deref().unwrap_or(b"\0missing"),
        }
    }

    fn folder(&self, lesson: &Lesson) -> PathBuf {
        let state = self.course.state_folder();
        state.join(self.side.folder()).join(&lesson.id)
    }

    fn draw(&self, lesson: &Lesson, judgement: &mut Judgement) -> Result<()> {
        let folder = self.folder(lesson);
        // Plots of an earlier run must not pass for this one's.
        if folder.exists() {
            fs::remove_dir_all(&folder)
                .with_context(|| format!("could not clear {}", folder.display()))?;
        }
        for picture in &judgement.pictures {
            if let Some(figure) = &picture.yours {
                let path = folder.join(format!("{}.svg", picture.name));
                files::write(&path, figure.to_svg()?)?;
                judgement.verdict.figures.push(path);
            }
        }
        Ok(())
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

    /// A starter needs no build to show that all its steps are still to do.
    fn untouched(&self, lesson: &Lesson, starter: &str) -> Verdict {
        let outline = Outline::of(starter);
        let steps = lesson.steps.iter().map(|step| {
            let bytes = outline.bytes_of(&step.name).unwrap_or_default();
            let todo = starter[bytes.clone()].find("todo!");
            let line = line_at(starter, bytes.start + todo.unwrap_or_default());
            StepVerdict {
                diagnosis: Some(Diagnosis {
                    place: Place::new(&lesson.file(self.side), starter, line),
                    ..todo.map_or(Cause::Unmended, |_| Cause::Todo).into()
                }),
                ..StepVerdict::new(&step.name, Status::Todo)
            }
        });
        Verdict::new(lesson, steps.collect(), String::new())
    }
}
