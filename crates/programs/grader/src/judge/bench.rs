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
use checker::{
    Harness, Status,
    cache::{Entry, Key, conditions},
    grading::{Reference, grade},
};
use course::{Course, Lesson, Part, Side, Suspects};
use explain::{Advice, Findings, Investigator, is_worth_investigating};
use plumbing::{parallel_map, text::without_colour};

use super::{
    mend::without_faults,
    verdicts::{Judged, Judgement, Verdicts},
    workshop::Workshop,
};
use crate::{
    base::{hash::sha256, progress::Progress},
    record::Secret,
};

/// Errors of syntax hide those of imports, and those hide errors of types.
const MOST_MENDS: usize = 4;
const PANICKED: &str = "the grader panicked: see its message above";

struct Standard<'a> {
    lesson: &'a Lesson,
    seed: u64,
    conditions: String,
    /// Made on first use. An error is a grader error for everyone who handed in the lesson.
    reference: OnceLock<Result<Reference>>,
}

pub struct Judge<'a> {
    harness: Harness,
    investigator: Investigator,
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
        let harness = Harness::for_grading(course, workshop.kit, scratch, workshop.isolation)?;
        let standard = |&lesson: &&'a Lesson| {
            let private = secret.file_content() + &lesson.read(Part::Answer(Side::Solutions))?;
            Ok(Standard {
                lesson,
                seed: secret.seed(&lesson.id),
                conditions: conditions(&harness, lesson, sha256(private).as_bytes())?,
                reference: OnceLock::new(),
            })
        };
        let standards = lessons.iter().map(standard).collect::<Result<_>>()?;
        Ok(Self {
            harness,
            investigator: Investigator::new()?,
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
        let turn = Arc::clone(
            turns
                .entry(self.entry(lesson, source, "")?.0.0)
                .or_default(),
        );
        drop(turns);
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        let whole = self.judge_whole(&[(lesson, source)], false).remove(0)?;
        self.finish(lesson, source, whole, searches)
    }

    /// The advice that an earlier [`judgement`](Self::judgement) has found.
    pub fn advice(&self, lesson: &Lesson, source: &str) -> Vec<Advice> {
        let entry = self.entry(lesson, source, "findings").ok();
        let findings: Option<Findings> = entry.and_then(|(entry, key)| entry.get(&key));
        findings.unwrap_or_default().advice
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
        let (first_errors, mut mended) = (whole.verdict.errors.clone(), source.to_string());
        let mut tries = vec![whole];
        while let Some(last) = tries.last().filter(|it| !it.verdict.has_steps_to_show()) {
            let errors = without_colour(&last.verdict.message());
            match without_faults(&mended, &errors).filter(|_| tries.len() <= MOST_MENDS) {
                Some(shorter) => mended = shorter,
                None => return Ok(tries.swap_remove(0)),
            }
            tries.push(self.judge_whole(&[(lesson, &mended)], false).remove(0)?);
        }
        let mut judgement = tries.swap_remove(tries.len() - 1);
        if searches && is_worth_investigating(&judgement.verdict) {
            let (entry, key) = self.entry(lesson, source, "findings")?;
            let (investigator, code, verdict) =
                (&self.investigator, mended.as_bytes(), &judgement.verdict);
            let investigate = || {
                let advice = investigator.advise(&self.harness, lesson, code, verdict)?;
                match lesson.suspects {
                    Suspects::Shown => {
                        investigator.investigate(&self.harness, lesson, code, verdict, advice)
                    }
                    Suspects::OnHint | Suspects::Never => Ok(advice),
                }
            };
            judgement.findings =
                investigator.cached(&entry, &key, || without_panic(investigate))?;
        }
        if mended != source {
            let lines = (1..)
                .zip(source.lines().zip(mended.lines()))
                .filter(|(_, (old, new))| old != new);
            let lines: Vec<String> = lines.map(|it| it.0.to_string()).collect();
            let verdict = &mut judgement.verdict;
            verdict.status = Status::CompileError;
            let note = format!(
                "The steps were judged without the faulty code on line {}.",
                lines.join(", ")
            );
            verdict.errors = [&first_errors[..], &[note.into()], &verdict.errors].concat();
        }
        Ok(judgement)
    }

    /// Each answer is to another lesson. An error is the grader's.
    fn judge_whole(&self, answers: &[(&Lesson, &str)], is_counted: bool) -> Vec<Result<Judgement>> {
        let (mut known, mut fresh) = (Vec::new(), Vec::new());
        for &(lesson, source) in answers {
            let entry = self.entry(lesson, source, "verdict").ok();
            let cached = entry.and_then(|(entry, key)| entry.get(&key)).map(Ok);
            known.push(cached.or_else(|| match self.reference(lesson) {
                Ok(reference) => {
                    fresh.push((reference, source));
                    None
                }
                Err(error) => Some(Err(error)),
            }));
        }
        self.judged_now
            .fetch_add(if is_counted { fresh.len() } else { 0 }, Ordering::Relaxed);
        let judged = without_panic(|| Ok(grade(&self.harness, &fresh)));
        let mut judged = judged.unwrap_or_default().into_iter();
        let mut next = |&(lesson, source): &(&Lesson, &str)| {
            let checked = judged.next().context(PANICKED)??;
            let is_reliable = !checked.was_interrupted;
            let (judgement, (entry, key)) = (
                Judgement::from(checked),
                self.entry(lesson, source, "verdict")?,
            );
            if is_reliable {
                entry.put(&key, &judgement)?;
            }
            Ok(judgement)
        };
        let all = known.into_iter().zip(answers);
        all.map(|(known, answer)| known.unwrap_or_else(|| next(answer)))
            .collect()
    }

    fn standard(&self, lesson: &Lesson) -> Result<&Standard<'a>> {
        let found = self.standards.iter().find(|it| it.lesson.id == lesson.id);
        found.with_context(|| format!("{} is not being graded", lesson.id))
    }

    fn reference(&self, lesson: &Lesson) -> Result<&Reference> {
        let standard = self.standard(lesson)?;
        let run_solution = || Reference::new(&self.harness, lesson, standard.seed);
        let reference = standard.reference.get_or_init(run_solution).as_ref();
        reference.map_err(|error| anyhow!("{error:#}"))
    }

    /// The place for one kind of cached result about an answer, and the key that it needs.
    fn entry(&self, lesson: &Lesson, source: &str, kind: &str) -> Result<(Entry, Key)> {
        let name = sha256(format!("{}{source}", lesson.id));
        let key = Key {
            conditions: self.standard(lesson)?.conditions.clone(),
            source: source.into(),
        };
        Ok((Entry(self.cache.join(name).with_extension(kind)), key))
    }
}

/// A bug of ours that one submission sets off must not end the run for the whole class.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let describe = |_| Err(anyhow!(PANICKED));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(describe)
}
