//! From an answer's runs to its verdict. Learners and graders share this one judge.

use std::{panic::resume_unwind, thread};

use anyhow::Result;
use course::{Lesson, Side, Step};
use plumbing::parallel_map;
use record::{Case, MAIN};
use serde::{Deserialize, Serialize};

use crate::{
    Build, Cause, Ending, Expected, Outline, Picture, Run, Status, StepVerdict, Verdict, Workbench,
    compare::first_mismatch, expected::Reference,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub pictures: Vec<Picture>,
    /// Whether something outside the answer may have had a say, so that it must not be kept.
    pub(crate) by_accident: bool,
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            pictures: Vec::new(),
            by_accident: false,
        }
    }
}

/// The status of one run against the reference's record, with no explanation.
pub fn step_status(step: &Step, expected: &[Case], run: &Run) -> Status {
    if run.handed_over(step).is_some()
        || first_mismatch(expected, &run.cases, step.tolerance).is_some()
    {
        return Status::Failed;
    }
    match &run.ending {
        Ending::Finished if run.cases.len() == expected.len() => Status::Passed,
        Ending::Stopped(stop) if !stop.panicked => Status::Failed,
        Ending::Stopped(stop) if is_todo(&stop.message) => Status::Todo,
        Ending::TimedOut(_) => Status::TimedOut,
        Ending::Finished | Ending::Stopped(_) | Ending::Crashed(_) => Status::Crashed,
    }
}

fn is_todo(panic_message: &str) -> bool {
    panic_message.starts_with("not yet implemented") || panic_message.starts_with("not implemented")
}

impl Workbench {
    /// Compiles an answer, and judges it by the lesson's snapshots.
    pub fn check(&self, lesson: &Lesson, side: Side, source: &[u8]) -> Result<Judgement> {
        // The snapshots are read while the compiler runs, to keep them out of a learner's wait.
        let (build, expected) = thread::scope(|scope| {
            let expected = scope.spawn(|| Expected::load(lesson));
            (self.compile(lesson, side, source), expected.join())
        });
        let expected = expected.unwrap_or_else(|panic| resume_unwind(panic))?;
        self.judge(&expected, &build?)
    }

    pub fn judge(&self, expected: &Expected, build: &Build) -> Result<Judgement> {
        let lesson = &expected.lesson;
        let run = |&index: &Option<usize>| {
            if let Some(run) = index.and_then(|index| build.runs.get(&(index, None))) {
                return Ok(Some(run.clone()));
            }
            let name = index.map_or(MAIN, |index| &lesson.steps[index].name);
            let is_wanted = !build.broken.contains(name) && (self.thorough || name != MAIN);
            let program = build.program.as_ref().filter(|_| is_wanted);
            program
                .map(|program| self.run(program, name, None))
                .transpose()
        };
        // `main` takes longest, so it comes first, unless someone is waiting for the verdict alone.
        let mut indices = Vec::from_iter(self.listener.is_none().then_some(None));
        indices.extend((0..lesson.steps.len()).map(Some));
        let runs = parallel_map(&indices, self.jobs, run).into_iter();
        let mut runs = runs.collect::<Result<Vec<_>>>()?;
        let main = indices[0].is_none().then(|| runs.remove(0));
        let mut by_accident = build.by_accident || runs.iter().flatten().any(|run| run.by_accident);

        let mut steps = Vec::new();
        for ((step, cases), run) in lesson.steps.iter().zip(&expected.steps).zip(&runs) {
            let status = run.as_ref().map(|run| step_status(step, cases, run));
            steps.push(StepVerdict::new(
                &step.name,
                status.unwrap_or(Status::CompileError),
            ));
        }
        if let Some(reference) = &expected.reference {
            by_accident |= self.try_hidden_data(lesson, reference, build, &mut steps)?;
        }
        let has_todo = steps.iter().any(|step| step.status == Status::Todo);
        if steps.iter().any(|step| step.status != Status::Passed) {
            // A fault of the machine stops a run: it does not change its numbers.
            let finished = |run: &Option<Run>| {
                matches!(
                    run,
                    Some(Run {
                        ending: Ending::Finished,
                        ..
                    })
                )
            };
            if !runs.iter().all(finished) || steps.iter().any(StepVerdict::is_only_public) {
                expected.ensure_reference_passes(self, 0)?;
            }
            by_accident |= self.find_causes(expected, build, &runs, &mut steps)?;
        }

        let mut verdict = Verdict::new(lesson, steps, build.errors.join("\n\n"));
        if !has_todo {
            verdict.warnings = build.warnings.clone();
        }
        verdict.salvaged = (!build.errors.is_empty()).then(|| build.salvaged.clone());
        self.foretell(&verdict);

        let mut pictures = Vec::new();
        if let Some(run) = main.map_or_else(|| run(&None), Ok)? {
            by_accident |= run.by_accident;
            pictures = Picture::of_main(&expected.targets, &run.cases);
            verdict.output = run.output_of_main();
        }
        let main_drew = pictures.iter().any(|picture| picture.yours.is_some());
        for ((step, cases), run) in lesson.steps.iter().zip(&expected.steps).zip(&runs) {
            pictures.extend(
                run.as_ref()
                    .and_then(|run| picture(step, cases, run, main_drew)),
            );
        }
        Ok(Judgement {
            verdict,
            pictures,
            by_accident,
        })
    }

    /// Nothing but a status is taken from these runs. Returns whether one ended by accident.
    fn try_hidden_data(
        &self,
        lesson: &Lesson,
        reference: &Reference,
        build: &Build,
        verdicts: &mut [StepVerdict],
    ) -> Result<bool> {
        let (mut by_accident, seed) = (false, Some(reference.seed));
        for (i, (step, verdict)) in lesson.steps.iter().zip(verdicts).enumerate() {
            if let (Status::Passed, Some(program)) = (verdict.status, &build.program) {
                let made = build.runs.get(&(i, seed)).cloned();
                let run = made.map_or_else(|| self.run(program, &step.name, seed), Ok)?;
                by_accident |= run.by_accident;
                match step_status(step, &reference.steps[i], &run) {
                    Status::Passed => {}
                    Status::TimedOut => verdict.set(Status::TimedOut, Cause::OnlyPublic),
                    _ => verdict.set(Status::Failed, Cause::OnlyPublic),
                }
            }
        }
        Ok(by_accident)
    }

    /// Gives each step that does not pass its diagnosis. Returns whether a run ended by accident.
    fn find_causes(
        &self,
        expected: &Expected,
        build: &Build,
        runs: &[Option<Run>],
        verdicts: &mut [StepVerdict],
    ) -> Result<bool> {
        let outline = Outline::of(&build.source);
        let is_helper = |name: &str| !expected.lesson.has_step(name);
        let failing = verdicts.iter().filter(|step| step.status != Status::Passed);
        let failing: Vec<String> = failing.map(|step| step.name.clone()).collect();
        let mut by_accident = false;
        for (i, verdict) in verdicts.iter_mut().enumerate() {
            let name = verdict.name.clone();
            if verdict.status == Status::Passed {
                continue;
            }
            let mut helpers = outline.reached_from(&name, is_helper).into_iter();
            let broken_helper = helpers.find(|used| is_helper(used) && build.broken.contains(used));
            let is_callee =
                |other: &&String| outline.calls(&name, other) && !outline.calls(other, &name);
            let callees: Vec<&String> = failing.iter().filter(is_callee).collect();
            match (&runs[i], broken_helper, callees.first()) {
                (None, ..) => {
                    let function = build.program.as_ref().map(|_| name.clone());
                    verdict.set(Status::CompileError, Cause::CompileError(function));
                }
                (_, Some(helper), _) => {
                    verdict.set(Status::CompileError, Cause::CompileError(Some(helper)));
                }
                (.., Some(&callee)) => {
                    let retried = self.with_right_callees(expected, build, i, &callees)?;
                    by_accident |= retried.is_some_and(|retried| retried.by_accident);
                    *verdict = StepVerdict::new(&name, Status::Passed);
                    if retried.is_none_or(|retried| !retried.passes) {
                        let (callee, wrong_anyway) = (callee.clone(), retried.is_some());
                        verdict.set(
                            Status::Blocked,
                            Cause::Blocked {
                                callee,
                                wrong_anyway,
                            },
                        );
                    }
                }
                (Some(run), ..) if verdict.diagnosis.is_none() => {
                    verdict.diagnosis = Some(self.diagnose(expected, build, i, run)?);
                    verdict.output = run.output.clone();
                }
                _ => {}
            }
        }
        Ok(by_accident)
    }
}

/// A wrong figure is always shown; a right one stands in if `main` drew nothing.
fn picture(step: &Step, expected: &[Case], run: &Run, main_drew: bool) -> Option<Picture> {
    let mismatch = first_mismatch(expected, &run.cases, step.tolerance);
    let case = mismatch.map(|found| found.case);
    let case = case.or((!main_drew).then_some(0))?;
    Picture::of_step(&step.name, expected.get(case)?, run.cases.get(case)?)
}
