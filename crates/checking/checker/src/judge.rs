//! From an answer's runs to its verdict. This is a pure function, shared by learners and graders.

use course::Step;
use record::Case;
use source::Outline;

use crate::{
    build::Build,
    compare::{explained_mismatch, first_mismatch, values_vary},
    diagnosis::{Cause, Diagnosis, Input, Place},
    expected::Expected,
    mistake::Fingerprint,
    run::{Ending, Run},
    verdict::{Status, StepVerdict, Verdict},
};

/// All that was observed of one step.
#[derive(Default)]
pub struct StepRuns {
    /// On the public inputs. `None` if the step does not compile.
    pub public: Option<Run>,
    /// A second such run, which shows whether the results vary.
    pub repeated: Option<Run>,
    /// In a grader: the status on the hidden inputs. No more is kept, so that they stay hidden.
    pub hidden: Option<Status>,
    /// In a grader: whether it passes when the failing steps that it calls are the solution's.
    pub passes_with_right_callees: Option<bool>,
}

impl StepRuns {
    fn status(&self, step: &Step, expected: &[Case]) -> Status {
        let public = self.public.as_ref();
        match (
            public.map(|run| step_status(step, expected, run)),
            self.hidden,
        ) {
            (None, _) => Status::CompileError,
            (Some(Status::Passed), Some(hidden @ (Status::Passed | Status::TimedOut))) => hidden,
            (Some(Status::Passed), Some(_)) => Status::Failed,
            (Some(status), _) => status,
        }
    }
}

/// The status of one run against the solution's record.
pub fn step_status(step: &Step, expected: &[Case], run: &Run) -> Status {
    if run.forbidden_call(step).is_some()
        || first_mismatch(expected, &run.cases, step.tolerance).is_some()
    {
        return Status::Failed;
    }
    match &run.ending {
        Ending::Finished if run.cases.len() == expected.len() => Status::Passed,
        Ending::Stopped(stop) if !stop.panicked => Status::Failed,
        Ending::Stopped(_) if run.reached_todo() => Status::Todo,
        Ending::TimedOut(_) => Status::TimedOut,
        Ending::Finished | Ending::Stopped(_) | Ending::Crashed(_) => Status::Crashed,
    }
}

/// `runs` has an entry for each step of the lesson.
pub fn judge(expected: &Expected, build: &Build, runs: &[StepRuns]) -> Verdict {
    let lesson = &expected.lesson;
    let mut steps = Vec::new();
    for ((step, cases), runs) in lesson.steps.iter().zip(&expected.steps).zip(runs) {
        steps.push(StepVerdict {
            score: runs.public.as_ref().and_then(|run| run.score.clone()),
            ..StepVerdict::new(&step.name, runs.status(step, cases), None)
        });
    }
    let has_todo = steps.iter().any(|step| step.status == Status::Todo);
    if steps.iter().any(|step| step.status != Status::Passed) {
        find_causes(expected, build, runs, &mut steps);
    }
    Verdict {
        // An unfinished answer has many unused variables.
        warnings: if has_todo {
            String::new()
        } else {
            build.warnings.clone()
        },
        stubbed_source: build.stubbed_source.clone(),
        ..Verdict::new(lesson, steps, build.errors.clone())
    }
}

/// Gives a diagnosis to each step that does not pass. If the cause is in a function that the step
/// calls, its status changes too.
fn find_causes(expected: &Expected, build: &Build, runs: &[StepRuns], steps: &mut [StepVerdict]) {
    let outline = Outline::of(&build.source);
    let is_helper = |name: &str| !expected.lesson.has_step(name);
    let failing = steps.iter().filter(|step| step.status != Status::Passed);
    let failing: Vec<String> = failing.map(|step| step.name.clone()).collect();
    for (index, step) in steps.iter_mut().enumerate() {
        if step.status == Status::Passed {
            continue;
        }
        let (name, runs) = (&step.name, &runs[index]);
        let mut helpers = outline.reached_from(name, is_helper).into_iter();
        let broken_helper = helpers.find(|used| is_helper(used) && build.broken.contains(used));
        let is_callee = |other: &&String| outline.calls(name, other) && !outline.calls(other, name);
        let callees: Vec<String> = failing.iter().filter(is_callee).cloned().collect();
        let cause;
        (step.status, cause) = match (&runs.public, broken_helper) {
            (None, _) => {
                let function = build.program.as_ref().map(|_| name.clone());
                (Status::CompileError, Some(Cause::CompileError(function)))
            }
            (_, Some(helper)) => (
                Status::CompileError,
                Some(Cause::CompileError(Some(helper))),
            ),
            _ if runs.passes_with_right_callees == Some(true) => (Status::Passed, None),
            _ if !callees.is_empty() => {
                let wrong_anyway = runs.passes_with_right_callees.is_some();
                (
                    Status::Blocked,
                    Some(Cause::Blocked {
                        callees,
                        wrong_anyway,
                    }),
                )
            }
            _ if runs.hidden.is_some() => (step.status, Some(Cause::OnlyPublic)),
            (Some(run), _) => {
                step.diagnosis = Some(diagnose(
                    expected,
                    build,
                    index,
                    run,
                    runs.repeated.as_ref(),
                ));
                step.output = run.output.clone();
                continue;
            }
        };
        step.diagnosis = cause.map(Diagnosis::from);
    }
}

/// For the step at `index`, whose `run` does not pass.
fn diagnose(
    expected: &Expected,
    build: &Build,
    index: usize,
    run: &Run,
    repeated: Option<&Run>,
) -> Diagnosis {
    let (step, cases) = (&expected.lesson.steps[index], &expected.steps[index]);
    if let Some(function) = run.forbidden_call(step) {
        return Cause::Delegated(function.clone()).into();
    }
    let mismatch = explained_mismatch(cases, &run.cases, step.tolerance);
    let case = mismatch.as_ref().map_or(run.cases.len(), |it| it.case);
    let (cause, line) = match (mismatch, &run.ending) {
        (Some(mismatch), _) => (Cause::Differs(mismatch.differences), None),
        (_, Ending::Stopped(stop)) if run.reached_todo() => (Cause::Todo, stop.line),
        (_, Ending::Stopped(stop)) => (Cause::Stopped(stop.clone()), stop.line),
        (_, Ending::TimedOut(why) | Ending::Crashed(why)) => (Cause::NoResult(why.clone()), None),
        (_, Ending::Finished) => (
            Cause::NoResult("It did not answer every call.".into()),
            None,
        ),
    };
    let status = step_status(step, cases, run);
    let failed_case = cases.get(case).filter(|_| status != Status::Todo);
    let recognise =
        || Fingerprint::recognise(&expected.mistakes, step, &Fingerprint::values_of(run), case);
    let mut pairs = run
        .cases
        .iter()
        .zip(repeated.iter().flat_map(|it| &it.cases));
    Diagnosis {
        cause,
        known: matches!(status, Status::Failed | Status::Crashed)
            .then(recognise)
            .flatten(),
        place: line.and_then(|line| Place::new(&build.file, &build.source, line)),
        input: failed_case.map(|failed| Input::new(case, &failed.call)),
        varies: pairs.any(|(a, b)| values_vary(&a.value, &b.value, step.tolerance)),
        read_stdin: run.read_stdin,
    }
}
