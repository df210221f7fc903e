//! From an answer's runs to its verdict.

use std::{panic::resume_unwind, thread};

use anyhow::Result;
use course::{Lesson, Side, Step};
use plumbing::parallel_map;
use record::{Case, MAIN};

use crate::{
    Ending, Fingerprint, Outline, Picture, Program, Run, Status, StepVerdict, Verdict, Workbench,
    compare::{self, first_mismatch},
    explain, snapshot,
};

pub struct Judgement {
    pub verdict: Verdict,
    pub pictures: Vec<Picture>,
}

/// The status of one run against the reference's record, with no explanation.
pub fn step_status(step: &Step, expected: &[Case], run: &Run) -> Status {
    if handed_over(step, run).is_some()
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

fn handed_over<'a>(step: &'a Step, run: &Run) -> Option<&'a String> {
    step.forbids
        .iter()
        .find(|function| run.core_calls.contains(*function))
}

/// What to run, with the reference's record of each. `main` takes longest, so it comes first.
fn expectations(lesson: &Lesson, with_main: bool) -> Result<Vec<(&str, Vec<Case>)>> {
    let steps = lesson.steps.iter().map(|step| step.name.as_str());
    let names = with_main.then_some(MAIN).into_iter().chain(steps);
    names
        .map(|name| Ok((name, snapshot::cases(lesson, name)?)))
        .collect()
}

struct Trial<'a> {
    step: &'a Step,
    expected: Vec<Case>,
    run: Run,
    status: Status,
}

impl Workbench {
    /// Compiles and judges an answer, and runs its `main` for the plots.
    pub fn check(&self, lesson: &Lesson, side: Side, source: &[u8]) -> Result<Judgement> {
        // The snapshots are read while the compiler runs, to keep them out of a learner's wait.
        let (compiled, expected) = thread::scope(|scope| {
            let expected = scope.spawn(|| expectations(lesson, true));
            (self.compile(lesson, side, source), expected.join())
        });
        match compiled? {
            Ok(program) => {
                let expected = expected.unwrap_or_else(|panic| resume_unwind(panic))?;
                self.judge_against(lesson, &program, expected)
            }
            Err(failure) => Ok(Judgement {
                verdict: Verdict::unbuilt(lesson, failure.0),
                pictures: Vec::new(),
            }),
        }
    }

    /// Judges every step on the public inputs. Without `run_main`, the pictures are those that
    /// the plotting steps return.
    pub fn judge(&self, lesson: &Lesson, program: &Program, run_main: bool) -> Result<Judgement> {
        self.judge_against(lesson, program, expectations(lesson, run_main)?)
    }

    fn judge_against(
        &self,
        lesson: &Lesson,
        program: &Program,
        expected: Vec<(&str, Vec<Case>)>,
    ) -> Result<Judgement> {
        let runs = parallel_map(&expected, self.jobs, |(name, _)| {
            self.run(program, name, None)
        });
        let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
        let mut runs: Vec<_> = runs
            .into_iter()
            .zip(expected.into_iter().map(|(_, cases)| cases))
            .collect();
        let main = (runs.len() > lesson.steps.len()).then(|| runs.remove(0));
        let trials = lesson
            .steps
            .iter()
            .zip(runs)
            .map(|(step, (run, expected))| Trial {
                status: step_status(step, &expected, &run),
                step,
                expected,
                run,
            });
        let trials: Vec<Trial> = trials.collect();

        let mut verdict = Verdict::of_steps(lesson, self.step_verdicts(lesson, program, &trials)?);
        if trials.iter().all(|trial| trial.status != Status::Todo) {
            verdict.warnings = program.warnings.clone();
        }
        let mut pictures = Vec::new();
        if let Some((run, targets)) = main {
            pictures = Picture::of_main(&targets, &run.cases);
            verdict.output = explain::output_of_main(&run);
        }
        let main_drew = pictures.iter().any(|picture| picture.yours.is_some());
        pictures.extend(trials.iter().filter_map(|trial| trial.picture(main_drew)));
        Ok(Judgement { verdict, pictures })
    }

    fn step_verdicts(
        &self,
        lesson: &Lesson,
        program: &Program,
        trials: &[Trial],
    ) -> Result<Vec<StepVerdict>> {
        let failing = || trials.iter().filter(|trial| trial.status != Status::Passed);
        let outline = match failing().next() {
            Some(_) => Outline::of(&program.source),
            None => Outline::default(),
        };
        let verdict_of = |trial: &Trial| {
            let name = trial.step.name.as_str();
            if trial.status == Status::Passed {
                return Ok(StepVerdict::new(name, Status::Passed, String::new()));
            }
            let mut others = failing().map(|other| other.step.name.as_str());
            match others.find(|other| outline.calls(name, other) && !outline.calls(other, name)) {
                Some(callee) => {
                    let message = format!("It calls `{callee}`, which has to pass first.");
                    Ok(StepVerdict::new(name, Status::Blocked, message))
                }
                None => self.diagnose(lesson, program, trial),
            }
        };
        trials.iter().map(verdict_of).collect()
    }

    fn diagnose(&self, lesson: &Lesson, program: &Program, trial: &Trial) -> Result<StepVerdict> {
        let Trial {
            step,
            expected,
            run,
            status,
        } = trial;
        let mut verdict = StepVerdict::new(&step.name, *status, String::new());
        verdict.output = run.output.clone();
        if let Some(function) = handed_over(step, run) {
            verdict.message = explain::handed_over(&step.name, function);
            return Ok(verdict);
        }
        let mismatch = first_mismatch(expected, &run.cases, step.tolerance);
        let mut finding = match &mismatch {
            Some(mismatch) => explain::mismatch(step, expected, run, mismatch),
            None => explain::ending(&step.name, *status, program, run),
        };
        verdict.mistake = mismatch
            .as_ref()
            .and_then(|found| found.difference.mistake)
            .map(Into::into);
        if matches!(status, Status::Failed | Status::Crashed) {
            let values = Fingerprint::values_of(run);
            let mut known = snapshot::fingerprints(lesson)?.into_iter();
            if let Some(known) = known.find(|known| known.matches(step, &values)) {
                finding.lead_with(&known.message);
                verdict.mistake = Some(known.id);
            } else if mismatch.is_some() && self.varies(program, step, run)? {
                finding.lead_with(explain::VARIES);
            }
        }
        verdict.message = finding.into_message(run);
        Ok(verdict)
    }

    fn varies(&self, program: &Program, step: &Step, first: &Run) -> Result<bool> {
        if !matches!(first.ending, Ending::Finished) {
            return Ok(false);
        }
        let second = self.run(program, &step.name, None)?;
        let mut pairs = first.cases.iter().zip(&second.cases);
        Ok(pairs.any(|(a, b)| compare::values_vary(&a.value, &b.value, step.tolerance)))
    }
}

impl Trial<'_> {
    /// A wrong figure is always shown; a right one stands in if `main` drew nothing.
    fn picture(&self, main_drew: bool) -> Option<Picture> {
        let mismatch = first_mismatch(&self.expected, &self.run.cases, self.step.tolerance);
        let case = mismatch
            .map(|found| found.case)
            .or((!main_drew).then_some(0))?;
        Picture::of_step(
            &self.step.name,
            self.expected.get(case)?,
            self.run.cases.get(case)?,
        )
    }
}
