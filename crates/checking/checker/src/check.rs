//! Builds one answer, makes the runs that the judge needs, and collects its plots.

use std::{panic::resume_unwind, thread};

use anyhow::Result;
use course::{Lesson, Side, Step, Suspects};
use plumbing::parallel_map;
use record::{Case, MAIN, Request};

use crate::{
    build::{Build, Profile, build},
    compare::first_mismatch,
    diagnosis::{Cause, Diagnosis},
    expected::Expected,
    harness::Harness,
    judge::{StepRuns, judge},
    picture::Picture,
    run::{Run, run},
    verdict::{StepVerdict, Verdict},
};

pub struct Judgement {
    pub verdict: Verdict,
    pub pictures: Vec<Picture>,
    /// Whether the machine interrupted the compiler or a run. Such a result is not cached.
    pub was_interrupted: bool,
}

/// Builds an answer and judges it by the lesson's snapshots.
///
/// `on_early_verdict` is called as soon as the lesson's status is certain: with compile errors
/// before any step has run, and with the steps' results before `main` has run.
pub fn check(
    harness: &Harness,
    lesson: &Lesson,
    answer: (Side, &[u8]),
    profile: Profile,
    on_early_verdict: &dyn Fn(&Verdict),
) -> Result<Judgement> {
    let on_errors = |errors| on_early_verdict(&Verdict::unbuilt(lesson, errors));
    // The snapshots are read while the compiler runs, so that the learner does not wait for them.
    let (build, expected) = thread::scope(|scope| {
        let expected = scope.spawn(|| Expected::load(lesson));
        (
            build(harness, lesson, answer, profile, &on_errors),
            expected.join(),
        )
    });
    let (expected, build) = (
        expected.unwrap_or_else(|panic| resume_unwind(panic))?,
        build?,
    );
    let run_function = |name: &str| {
        let program = build.program_for(name);
        program
            .map(|it| run(harness, it, &Request::new(name, None)))
            .transpose()
    };
    // All steps start at once, since it is not known which of them is the slow one.
    let mut runs = Vec::new();
    for public in parallel_map(&lesson.steps, lesson.steps.len(), |step| {
        run_function(&step.name)
    }) {
        runs.push(StepRuns {
            public: public?,
            ..StepRuns::default()
        });
    }
    let mut verdict = judge(&expected, &build, &runs);
    let mut has_repeats = false;
    for (step, runs) in verdict.steps.iter().zip(&mut runs) {
        if may_be_random(step, runs) {
            (runs.repeated, has_repeats) = (run_function(&step.name)?, true);
        }
    }
    if has_repeats {
        verdict = judge(&expected, &build, &runs);
    }
    on_early_verdict(&verdict);
    let main = run_function(MAIN)?;
    Ok(Judgement::new(
        &expected,
        &build,
        &runs,
        verdict,
        main.as_ref(),
    ))
}

/// Whether a step's results are wrong in no known way. A second run then shows whether they vary.
pub fn may_be_random(step: &StepVerdict, runs: &StepRuns) -> bool {
    let is_unexplained =
        |it: &Diagnosis| it.known.is_none() && matches!(it.cause, Cause::Differs(_));
    step.diagnosis.as_ref().is_some_and(is_unexplained)
        && runs.public.as_ref().is_some_and(Run::finished)
}

impl Judgement {
    pub fn new(
        expected: &Expected,
        build: &Build,
        runs: &[StepRuns],
        mut verdict: Verdict,
        main: Option<&Run>,
    ) -> Self {
        let mut pictures = Vec::new();
        if let Some(main) = main {
            // If there is no single right answer, the solution's plots are only examples.
            let has_targets = expected.lesson.suspects != Suspects::Never;
            let targets = if has_targets {
                &expected.targets[..]
            } else {
                &[]
            };
            pictures = Picture::of_main(targets, &main.cases);
            let stopped = main.why_main_stopped().unwrap_or_default();
            verdict.output = format!("{}\n{stopped}", main.output)
                .trim_matches('\n')
                .into();
        }
        let main_drew = pictures.iter().any(|picture| picture.yours.is_some());
        for ((step, cases), runs) in expected.lesson.steps.iter().zip(&expected.steps).zip(runs) {
            let run = runs.public.as_ref();
            pictures.extend(run.and_then(|run| step_picture(step, cases, run, main_drew)));
        }
        let mut all_runs = runs.iter().flat_map(|it| &it.public).chain(main);
        Self {
            verdict,
            pictures,
            was_interrupted: build.was_interrupted || all_runs.any(|run| run.was_interrupted),
        }
    }
}

/// A step's wrong figure is always shown. A right one is shown if `main` drew nothing.
fn step_picture(step: &Step, expected: &[Case], run: &Run, main_drew: bool) -> Option<Picture> {
    let mismatch = first_mismatch(expected, &run.cases, step.tolerance);
    let case = mismatch.map(|found| found.case);
    let case = case.or((!main_drew).then_some(0))?;
    Picture::of_step(&step.name, expected.get(case)?, run.cases.get(case)?)
}
