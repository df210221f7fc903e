//! Has the checker judge answers with hidden data, and keeps what it says.

use std::{
    collections::{HashMap, HashSet},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::{Context, Result, anyhow};
use checker::{Build, Confinement, Expected, Judgement, Kit, Memo, Status, Workbench, conditions};
use course::{Course, Lesson, Part, Side};
use plumbing::{parallel_map, text::without_colour};

use super::{
    mend::without_faults,
    sandbox,
    verdicts::{Judged, Verdicts},
};
use crate::{
    base::{hash::sha256, progress::Progress},
    record::Secret,
};

/// Errors of syntax hide those of imports, and those hide errors of types.
const MOST_MENDS: usize = 4;

/// The compiler, the libraries and the sandbox.
pub struct Workshop {
    kit: Kit,
    confinement: Option<Arc<dyn Confinement>>,
}

impl Workshop {
    /// Builds nothing yet. `private` are the paths that the sandbox has to hide, or `None` for no sandbox.
    pub fn locate(course: &Course, private: Option<&[&Path]>) -> Result<Self> {
        let kit = Kit::locate(course)?;
        let confinement = private
            .map(|it| sandbox::confinement(course, &kit, it))
            .transpose()?;
        Ok(Self { kit, confinement })
    }

    /// In a hosted container, which may have no Landlock.
    pub fn hosted(course: &Course, private: &[&Path]) -> Result<Self> {
        let kit = Kit::ready(course)?;
        let confinement = Some(sandbox::hosted(course, &kit, private)?);
        Ok(Self { kit, confinement })
    }

    /// A folder that students' code can reach, even as a user who may not enter the course.
    pub fn build_folder(&self) -> Result<PathBuf> {
        Ok(self.kit.folder.join("../..").canonicalize()?)
    }
}

struct Standard<'a> {
    lesson: &'a Lesson,
    seed: u64,
    conditions: String,
    /// Made on first use. An error is a grader error for everyone who handed in the lesson.
    expected: OnceLock<Result<Expected>>,
}

pub struct Judge<'a> {
    bench: Workbench,
    standards: Vec<Standard<'a>>,
    /// Where verdicts are kept between runs.
    cache: PathBuf,
    judged_now: AtomicUsize,
    /// One for each different answer, so that two threads do not search the same one.
    turns: Mutex<HashMap<PathBuf, Arc<Mutex<()>>>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        course: &Course,
        workshop: Workshop,
        lessons: &[&'a Lesson],
        secret: &Secret,
        scratch: &Path,
        cache: PathBuf,
    ) -> Result<Self> {
        workshop.kit.build(course)?;
        let mut bench = sandbox::workbench(workshop.kit, scratch);
        bench.confinement = workshop.confinement;
        let standard = |&lesson: &&'a Lesson| {
            let private = secret.file_content() + &lesson.read(Part::Answer(Side::Solutions))?;
            Ok(Standard {
                lesson,
                seed: secret.seed(&lesson.id),
                conditions: conditions(&bench, lesson, sha256(private).as_bytes())?,
                expected: OnceLock::new(),
            })
        };
        let standards = lessons.iter().map(standard).collect::<Result<_>>()?;
        Ok(Self {
            bench,
            standards,
            cache,
            judged_now: AtomicUsize::new(0),
            turns: Mutex::default(),
        })
    }

    /// It changes whenever a verdict or its explanation could.
    pub fn edition(&self) -> String {
        self.standards.iter().map(|it| &*it.conditions).collect()
    }

    /// How many answers were judged in this run, and not found in the cache.
    pub fn judged_now(&self) -> usize {
        self.judged_now.load(Ordering::Relaxed)
    }

    /// Judges each different answer once, together with the others of the first student who has it.
    /// An answer is its lesson, its hash and its text.
    pub fn judge_class<'v>(
        &self,
        students: Vec<Vec<(&'v Lesson, &'v str, &str)>>,
        jobs: usize,
    ) -> Verdicts<'v> {
        let (mut students, mut seen) = (students, HashSet::new());
        for answers in &mut students {
            answers.retain(|&(lesson, hash, _)| seen.insert((&lesson.id, hash)));
        }
        let progress = Progress::new("Grading", students.len());
        let judged = parallel_map(&students, jobs, |answers| {
            let (mut waiting, mut verdicts) = (answers.clone(), Vec::new());
            // One program has room for one answer to each lesson.
            while !waiting.is_empty() {
                let mut lessons = HashSet::new();
                let batch: Vec<_> = waiting
                    .extract_if(.., |it| lessons.insert(&it.0.id))
                    .collect();
                let sources: Vec<_> = batch.iter().map(|it| (it.0, it.2)).collect();
                for ((lesson, hash, source), whole) in
                    batch.into_iter().zip(self.judge_whole(&sources, true))
                {
                    let mended = whole.and_then(|whole| self.finish(lesson, source, whole, false));
                    let judged = mended
                        .map(|it| Judged::of(&it.verdict))
                        .map_err(|it| format!("{it:#}"));
                    verdicts.push(((&*lesson.id, hash), judged));
                }
            }
            progress.advance();
            verdicts
        });
        judged.into_iter().flatten().collect()
    }

    /// The whole judgement of one answer, as its student is told it. With `searches`, it has the
    /// suspect lines of wrong steps, which take longer to find.
    pub fn judgement(&self, lesson: &Lesson, source: &str, searches: bool) -> Result<Judgement> {
        let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
        let turn = Arc::clone(turns.entry(self.memo(lesson, source)?.path).or_default());
        drop(turns);
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        let whole = self.judge_whole(&[(lesson, source)], false).remove(0)?;
        let mut judgement = self.finish(lesson, source, whole, searches)?;
        judgement.verdict = judgement.verdict.as_told(lesson);
        Ok(judgement)
    }

    /// Goes on from the judgement of the file as it was handed in. If errors outside the functions
    /// kept every step from running, the steps are judged without those lines.
    fn finish(
        &self,
        lesson: &Lesson,
        source: &str,
        whole: Judgement,
        searches: bool,
    ) -> Result<Judgement> {
        let (first_errors, mut mended) = (whole.verdict.message.clone(), source.to_string());
        let mut tries = vec![whole];
        while let Some(last) = tries.last().filter(|it| !it.verdict.has_steps_to_show()) {
            let errors = without_colour(&last.verdict.message);
            match without_faults(&mended, &errors).filter(|_| tries.len() <= MOST_MENDS) {
                Some(shorter) => mended = shorter,
                None => return Ok(tries.swap_remove(0)),
            }
            tries.push(self.judge_whole(&[(lesson, &mended)], false).remove(0)?);
        }
        let mut judgement = tries.swap_remove(tries.len() - 1);
        if searches && judgement.verdict.awaits_investigation() {
            let (expected, verdict) = (self.expected(lesson)?, &mut judgement.verdict);
            without_panic(|| {
                self.bench
                    .investigate(expected, Side::Exercises, mended.as_bytes(), verdict)
            })?;
            self.memo(lesson, &mended)?.keep(&judgement)?;
        }
        if mended != source {
            let lines = (1..)
                .zip(source.lines().zip(mended.lines()))
                .filter(|(_, (old, new))| old != new);
            let lines: Vec<String> = lines.map(|it| it.0.to_string()).collect();
            let verdict = &mut judgement.verdict;
            verdict.status = Status::CompileError;
            verdict.message = format!(
                "{first_errors}\n\nThe steps were judged without the faulty code on line {}.\n\n{}",
                lines.join(", "),
                verdict.message
            );
        }
        Ok(judgement)
    }

    /// Each answer is to another lesson. An error is the grader's.
    fn judge_whole(&self, answers: &[(&Lesson, &str)], is_counted: bool) -> Vec<Result<Judgement>> {
        let recall = |&(lesson, source): &(&Lesson, &str)| self.memo(lesson, source).ok()?.recall();
        let known: Vec<Option<Judgement>> = answers.iter().map(recall).collect();
        let fresh = answers
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none());
        let fresh: Vec<_> = fresh.map(|(answer, _)| *answer).collect();
        self.judged_now
            .fetch_add(if is_counted { fresh.len() } else { 0 }, Ordering::Relaxed);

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
        let judge = |(build, &(lesson, source)): (Result<Build>, &(&Lesson, &str))| {
            let build = build?;
            let mut judgement = without_panic(|| bench.judge(self.expected(lesson)?, &build))?;
            judgement.verdict.warnings.clear();
            judgement.pictures.retain(|picture| picture.yours.is_some());
            self.memo(lesson, source)?.keep(&judgement)?;
            Ok(judgement)
        };
        let mut judged = builds.into_iter().zip(&fresh).map(judge);
        known
            .into_iter()
            .filter_map(|known| known.map(Ok).or_else(|| judged.next()))
            .collect()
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
            path: self.cache.join(sha256(format!("{}{source}", lesson.id))),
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
