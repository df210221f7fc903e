//! Makes the runs for one student's answers.
//!
//! Starting a process takes longer than most steps do. So all the steps of the answers that were
//! compiled together share one process on the public inputs, and another on the hidden ones.

use std::collections::HashMap;

use anyhow::Result;
use course::Side;
use record::{Request, Task};

use super::{reference::Reference, together::compile_together};
use crate::{
    build::{Build, Profile, Program, as_text, build},
    check::{Judgement, may_be_random},
    diagnosis::Cause,
    harness::Harness,
    judge::{StepRuns, judge, step_status},
    run::{Run, run, run_many},
    verdict::{Status, StepVerdict},
};

/// An answer that is built, with the runs that were made in a shared process.
struct Built<'a> {
    reference: &'a Reference,
    build: Build,
    /// Its index in the shared program, if it is in that.
    shared_at: Option<usize>,
    /// By the step's index, and whether the inputs are the hidden ones.
    shared_runs: HashMap<(usize, bool), Run>,
}

/// Judges one student's answers, each of which is for a different lesson. An `Err` is a fault of
/// the machine or of the course, and never of the student.
pub fn grade<'a>(harness: &Harness, answers: &[(&'a Reference, &str)]) -> Vec<Result<Judgement>> {
    let sources: Vec<_> = answers
        .iter()
        .map(|(it, source)| (&it.expected.lesson, *source))
        .collect();
    // After an error here, each answer is handled alone. That meets the error again and reports it.
    let (shared, ids) = compile_together(harness, &sources).ok().flatten().unzip();
    let built = |&(reference, source): &(&'a Reference, &str)| -> Result<Built<'a>> {
        let expected = &reference.expected;
        let (lesson, answer) = (&expected.lesson, (Side::Exercises, source.as_bytes()));
        let shared_at = ids.iter().flatten().position(|id| *id == lesson.id);
        let build = match shared_at {
            None => build(harness, lesson, answer, Profile::Fast, &drop)?,
            Some(_) => Build {
                file: lesson.file(Side::Exercises),
                source: as_text(source.as_bytes()),
                program: shared.clone(),
                ..Build::default()
            },
        };
        Ok(Built {
            reference,
            build,
            shared_at,
            shared_runs: HashMap::new(),
        })
    };
    let mut all: Vec<Result<Built>> = answers.iter().map(built).collect();
    if let Some(program) = &shared {
        let mut answers: Vec<&mut Built> = all.iter_mut().flatten().collect();
        for hidden in [false, true] {
            let _ = run_shared(harness, program, &mut answers, hidden);
        }
    }
    all.into_iter().map(|built| built?.judge(harness)).collect()
}

fn run_shared(
    harness: &Harness,
    program: &Program,
    answers: &mut [&mut Built],
    hidden: bool,
) -> Result<()> {
    let (mut tasks, mut owners) = (Vec::new(), Vec::new());
    for (owner, built) in answers
        .iter()
        .enumerate()
        .filter(|it| it.1.shared_at.is_some())
    {
        for index in 0..built.reference.hidden.len() {
            // A step that did not end on the public inputs would probably delay the others again.
            if !hidden || built.shared_runs.contains_key(&(index, false)) {
                tasks.push(built.task(index, hidden));
                owners.push((owner, index));
            }
        }
    }
    if tasks.len() < 2 {
        return Ok(());
    }
    let runs = run_many(harness, program, &Request::of(tasks))?;
    for ((owner, index), mut run) in owners.into_iter().zip(runs) {
        // Another step may have stopped this one, or printed what would be shown as this one's.
        let is_undisturbed = run.finished() && run.output.is_empty() && !run.read_stdin;
        if is_undisturbed || answers[owner].status(index, hidden, &run) == Status::Passed {
            run.was_interrupted = false;
            answers[owner].shared_runs.insert((index, hidden), run);
        }
    }
    Ok(())
}

impl Built<'_> {
    fn task(&self, index: usize, hidden: bool) -> Task {
        Task {
            answer: self.shared_at.unwrap_or(0),
            step: self.reference.expected.lesson.steps[index].name.clone(),
            seed: hidden.then_some(self.reference.seed),
        }
    }

    fn status(&self, index: usize, hidden: bool, run: &Run) -> Status {
        let expected = &self.reference.expected;
        let records = if hidden {
            &self.reference.hidden
        } else {
            &expected.steps
        };
        step_status(&expected.lesson.steps[index], &records[index], run)
    }

    /// The run from the shared process, or else a new one. `None` if the step does not compile.
    fn run(&mut self, harness: &Harness, index: usize, hidden: bool) -> Result<Option<Run>> {
        let task = self.task(index, hidden);
        match (
            self.shared_runs.remove(&(index, hidden)),
            self.build.program_for(&task.step),
        ) {
            (None, Some(program)) => run(harness, program, &Request::of(vec![task])).map(Some),
            (shared, _) => Ok(shared),
        }
    }

    fn judge(mut self, harness: &Harness) -> Result<Judgement> {
        let (reference, expected) = (self.reference, &self.reference.expected);
        let (mut runs, mut was_interrupted) = (Vec::new(), false);
        for index in 0..expected.steps.len() {
            let (public, mut hidden) = (self.run(harness, index, false)?, None);
            if public
                .iter()
                .any(|run| self.status(index, false, run) == Status::Passed)
                && let Some(run) = self.run(harness, index, true)?
            {
                was_interrupted |= run.was_interrupted;
                hidden = Some(self.status(index, true, &run));
            }
            runs.push(StepRuns {
                public,
                hidden,
                ..StepRuns::default()
            });
        }
        let mut verdict = judge(expected, &self.build, &runs);
        if !verdict.passed() {
            // A fault of the machine can stop a run, but it does not change a run's numbers.
            let was_stopped = |it: &StepRuns| {
                !it.public.as_ref().is_some_and(Run::finished)
                    || it.hidden.is_some_and(|it| it != Status::Passed)
            };
            if runs.iter().any(was_stopped) {
                reference.ensure_passes(harness, 0)?;
            }
            for (index, (step, runs)) in verdict.steps.iter().zip(&mut runs).enumerate() {
                if let Some(Cause::Blocked { callees, .. }) = StepVerdict::cause(step) {
                    let (passes, interrupted) = reference.passes_with_right_callees(
                        harness,
                        &self.build,
                        index,
                        callees,
                    )?;
                    runs.passes_with_right_callees = Some(passes);
                    was_interrupted |= interrupted;
                } else if may_be_random(step, runs) {
                    runs.repeated = self.run(harness, index, false)?;
                }
            }
            verdict = judge(expected, &self.build, &runs);
        }
        let mut judgement = Judgement::new(expected, &self.build, &runs, verdict, None);
        judgement.was_interrupted |= was_interrupted;
        Ok(judgement)
    }
}
