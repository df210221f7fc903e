//! Sends students' answers to the checker's judge, with hidden data, and remembers what it says.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::{Context, Result, anyhow};
use checker::{Build, Expected, Judgement, Memo, Workbench, conditions};
use course::{Lesson, Part, Side};

use crate::secret::{Secret, sha256};

/// What came of one lesson's file. It does not depend on who wrote it, or on the points.
pub type Marked = Judgement;

struct Standard<'a> {
    lesson: &'a Lesson,
    seed: u64,
    conditions: String,
    /// Made on first use. An error is a grader error for everyone who handed in the lesson.
    expected: OnceLock<Result<Expected>>,
}

pub struct Marker<'a> {
    bench: Workbench,
    standards: Vec<Standard<'a>>,
    /// Where marks are kept.
    folder: PathBuf,
    marked_now: AtomicUsize,
}

impl<'a> Marker<'a> {
    pub fn new(
        lessons: &[&'a Lesson],
        bench: Workbench,
        secret: &Secret,
        folder: PathBuf,
    ) -> Result<Self> {
        let standard = |&lesson: &&'a Lesson| {
            let private = secret.file_content() + &lesson.read(Part::Answer(Side::Solutions))?;
            Ok(Standard {
                lesson,
                seed: secret.seed(&lesson.id),
                conditions: conditions(&bench, lesson, sha256(private).as_bytes())?,
                expected: OnceLock::new(),
            })
        };
        Ok(Self {
            standards: lessons.iter().map(standard).collect::<Result<_>>()?,
            bench,
            folder,
            marked_now: AtomicUsize::new(0),
        })
    }

    /// How many answers were judged, and not remembered.
    pub fn marked_now(&self) -> usize {
        self.marked_now.load(Ordering::Relaxed)
    }

    /// The marks of one student's answers, each to another lesson. An error is ours.
    pub fn mark(&self, answers: &[(&Lesson, &str)]) -> Vec<Result<Marked>> {
        let recall = |&(lesson, source): &(&Lesson, &str)| self.memo(lesson, source).ok()?.recall();
        let known: Vec<Option<Marked>> = answers.iter().map(recall).collect();
        let fresh = answers
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none());
        let fresh: Vec<_> = fresh.map(|(answer, _)| *answer).collect();
        self.marked_now.fetch_add(fresh.len(), Ordering::Relaxed);

        let bench = self.bench.brief();
        let mut builds = bench.compile_all(Side::Exercises, &fresh);
        // After an error of ours, each step is run alone, which will meet it again and report it.
        let _ = without_panic(|| {
            let all = fresh.iter().zip(&mut builds);
            let ready = all.filter_map(|((lesson, _), build)| {
                self.expected(lesson).ok().zip(build.as_mut().ok())
            });
            bench.run_together(&mut ready.collect::<Vec<_>>())
        });
        let mut judged = builds
            .into_iter()
            .zip(&fresh)
            .map(|(build, &(lesson, source))| {
                let marked = self.judge(&bench, lesson, &build?)?;
                self.memo(lesson, source)?.keep(&marked)?;
                Ok(marked)
            });
        known
            .into_iter()
            .filter_map(|known| known.map(Ok).or_else(|| judged.next()))
            .collect()
    }

    /// The same mark, with the suspect lines of wrong steps and the lines of errors. It is slower.
    pub fn explain(&self, lesson: &Lesson, source: &str) -> Result<Marked> {
        let mut marked = self.mark(&[(lesson, source)]).remove(0)?;
        if marked.verdict.awaits_investigation() {
            let expected = self.expected(lesson)?;
            without_panic(|| {
                self.bench.investigate(
                    expected,
                    Side::Exercises,
                    source.as_bytes(),
                    &mut marked.verdict,
                )
            })?;
            self.memo(lesson, source)?.keep(&marked)?;
        }
        marked.verdict = marked.verdict.as_told(lesson);
        Ok(marked)
    }

    fn judge(&self, bench: &Workbench, lesson: &Lesson, build: &Build) -> Result<Marked> {
        let mut marked = without_panic(|| bench.judge(self.expected(lesson)?, build))?;
        marked.verdict.warnings.clear();
        marked.pictures.retain(|picture| picture.yours.is_some());
        Ok(marked)
    }

    fn standard(&self, lesson: &Lesson) -> Result<&Standard<'a>> {
        let found = self.standards.iter().find(|it| it.lesson.id == lesson.id);
        found.with_context(|| format!("{} is not being graded", lesson.id))
    }

    fn expected(&self, lesson: &Lesson) -> Result<&Expected> {
        let standard = self.standard(lesson)?;
        let run_solution =
            || Expected::with_hidden_data(lesson, &self.bench.brief(), standard.seed);
        let expected = standard.expected.get_or_init(run_solution).as_ref();
        expected.map_err(|error| anyhow!("{error:#}"))
    }

    fn memo<'m>(&'m self, lesson: &Lesson, source: &'m str) -> Result<Memo<'m>> {
        Ok(Memo {
            path: self.folder.join(sha256(format!("{}{source}", lesson.id))),
            conditions: &self.standard(lesson)?.conditions,
            source: source.as_bytes(),
        })
    }
}

/// A bug of ours that one submission sets off must not end the run for the whole class.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let describe = |_| Err(anyhow!("the grader panicked: see its message above"));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(describe)
}
