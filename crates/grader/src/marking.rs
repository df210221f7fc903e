//! Marks one student's answers: on the public inputs for feedback, then on hidden data.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    slice,
};

use anyhow::{Result, anyhow, ensure};
use checker::{
    CompileFailure, Judgement, Outline, Picture, Program, Run, Status, StepVerdict, Verdict,
    Workbench, snapshot, step_status,
};
use course::{Lesson, Part, Side, Step};
use plumbing::text::without_colour;
use record::Case;
use serde::{Deserialize, Serialize};

use crate::secret::Secret;

const ONLY_PUBLIC: &str = "It is right on the inputs that `cargo xtask check` uses, but not on the \
    grader's hidden data. Look for numbers or sizes that are written into the code, in place of the arguments.";

/// What came of one lesson's file. It does not depend on who wrote it, or on the points.
#[derive(Clone, Serialize, Deserialize)]
pub struct Marked {
    pub verdict: Verdict,
    /// The steps that pass on the public inputs alone.
    pub only_public: Vec<String>,
    /// As HTML.
    pub pictures: String,
}

struct Reference {
    program: Program,
    seed: u64,
    steps: Vec<Expected>,
}

struct Expected {
    public: Vec<Case>,
    hidden: Vec<Case>,
}

pub struct Marker<'a> {
    bench: Workbench,
    /// An error here is a grader error for everyone who handed in that lesson.
    references: Vec<(&'a Lesson, Result<Reference>)>,
}

impl<'a> Marker<'a> {
    /// Runs the reference solutions, once for the class, as students' answers will be run.
    pub fn new(lessons: &[&'a Lesson], bench: Workbench, secret: &Secret) -> Result<Self> {
        let read = |lesson: &&Lesson| lesson.read(Part::Answer(Side::Solutions));
        let sources = lessons.iter().map(read).collect::<Result<Vec<_>>>()?;
        let answers: Vec<_> = lessons
            .iter()
            .copied()
            .zip(sources.iter().map(String::as_str))
            .collect();
        let programs = bench.compile_all(Side::Solutions, &answers);
        let reference =
            |(&lesson, program)| (lesson, Reference::new(&bench, lesson, program, secret));
        let references = lessons.iter().zip(programs).map(reference).collect();
        Ok(Self { bench, references })
    }

    /// Calls `done` with the index and the result of each answer. An error is ours.
    pub fn mark(&self, answers: &[(&Lesson, &str)], mut done: impl FnMut(usize, Result<Marked>)) {
        let programs = self.bench.compile_all(Side::Exercises, answers);
        // All feedback is settled before any of this student's code sees hidden data.
        let on_public = |(&(lesson, _), program): (&(&Lesson, &str), Result<_>)| {
            without_panic(|| self.on_public_inputs(lesson, program?))
        };
        let judged: Vec<_> = answers.iter().zip(programs).map(on_public).collect();
        for (i, judged) in judged.into_iter().enumerate() {
            done(
                i,
                without_panic(|| {
                    let (mut marked, program) = judged?;
                    if let Some(program) = program {
                        self.on_hidden_data(answers[i].0, &program, &mut marked)?;
                    }
                    self.ensure_sound(answers[i].0, &marked.verdict)?;
                    Ok(marked)
                }),
            );
        }
    }

    fn reference(&self, lesson: &Lesson) -> Result<&Reference> {
        match self
            .references
            .iter()
            .find(|(known, _)| known.id == lesson.id)
        {
            Some((_, Ok(reference))) => Ok(reference),
            Some((_, Err(error))) => Err(anyhow!("{error:#}")),
            None => Err(anyhow!("{} is not being graded", lesson.id)),
        }
    }

    fn on_public_inputs(
        &self,
        lesson: &Lesson,
        built: Result<Program, CompileFailure>,
    ) -> Result<(Marked, Option<Program>)> {
        let reference = self.reference(lesson)?;
        let Judgement {
            mut verdict,
            mut pictures,
        } = match &built {
            Ok(program) => match self.if_all_right(lesson, reference, program)? {
                Some(judgement) => judgement,
                None => self.bench.judge(lesson, program, true)?,
            },
            Err(failure) => Judgement {
                verdict: Verdict::unbuilt(lesson, failure.0.clone()),
                pictures: Vec::new(),
            },
        };
        verdict.warnings.clear();
        pictures.retain(|picture| picture.yours.is_some());
        // The figures are the student's own, and one that cannot be drawn is no grader error.
        let pictures = without_panic(|| pages::pictures(&pictures));
        let pictures = pictures.unwrap_or_else(|_| "<p>The plots could not be drawn.</p>".into());
        Ok((
            Marked {
                verdict,
                only_public: Vec::new(),
                pictures,
            },
            built.ok(),
        ))
    }

    /// Most answers are right, and need neither a diagnosis nor a run of their `main`.
    fn if_all_right(
        &self,
        lesson: &Lesson,
        reference: &Reference,
        program: &Program,
    ) -> Result<Option<Judgement>> {
        let mut verdict = Verdict {
            status: Status::Passed,
            steps: Vec::new(),
            ..Verdict::unbuilt(lesson, String::new())
        };
        let mut pictures = Vec::new();
        let calls: Vec<_> = reference
            .steps
            .iter()
            .map(|step| step.public.len())
            .collect();
        let mut together = self
            .bench
            .run_together(lesson, program, &calls, None)?
            .into_iter()
            .flatten();
        for (step, expected) in lesson.steps.iter().zip(&reference.steps) {
            let alone = || self.bench.run(program, &step.name, None);
            let run = together.next().map_or_else(alone, Ok)?;
            if step_status(step, &expected.public, &run) != Status::Passed {
                return Ok(None);
            }
            verdict.steps.push(StepVerdict {
                name: step.name.clone(),
                status: Status::Passed,
                message: String::new(),
                mistake: None,
                output: String::new(),
            });
            pictures.extend(picture(step, &expected.public, run));
        }
        Ok(Some(Judgement { verdict, pictures }))
    }

    /// Nothing but a status is taken from these runs.
    fn on_hidden_data(
        &self,
        lesson: &Lesson,
        program: &Program,
        marked: &mut Marked,
    ) -> Result<()> {
        let Reference {
            steps: expected,
            seed,
            ..
        } = self.reference(lesson)?;
        let verdict = &mut marked.verdict;
        let calls: Vec<_> = expected.iter().map(|step| step.hidden.len()).collect();
        if verdict.passed()
            && let Some(runs) = self
                .bench
                .run_together(lesson, program, &calls, Some(*seed))?
        {
            let mut trials = lesson.steps.iter().zip(expected).zip(&runs);
            if trials.all(|((step, expected), run)| {
                step_status(step, &expected.hidden, run) == Status::Passed
            }) {
                return Ok(());
            }
        }
        for ((step, expected), judged) in lesson.steps.iter().zip(expected).zip(&mut verdict.steps)
        {
            if judged.status == Status::Passed {
                let run = self.bench.run(program, &step.name, Some(*seed))?;
                judged.status = match step_status(step, &expected.hidden, &run) {
                    Status::Passed => continue,
                    Status::TimedOut => Status::TimedOut,
                    _ => Status::Failed,
                };
                judged.message = ONLY_PUBLIC.into();
                marked.only_public.push(step.name.clone());
            }
        }
        if marked.only_public.is_empty() {
            return Ok(());
        }
        let outline = Outline::of(&program.source);
        let failing = verdict
            .steps
            .iter()
            .filter(|step| step.status != Status::Passed);
        let failing: Vec<String> = failing.map(|step| step.name.clone()).collect();
        for step in verdict
            .steps
            .iter_mut()
            .filter(|step| marked.only_public.contains(&step.name))
        {
            let is_callee = |other: &&String| {
                outline.calls(&step.name, other) && !outline.calls(other, &step.name)
            };
            if let Some(callee) = failing.iter().find(is_callee) {
                step.message = format!("It calls `{callee}`, which has to pass first.");
                step.status = Status::Blocked;
            }
        }
        verdict.status = verdict
            .current_step()
            .map_or(Status::Passed, |step| step.status);
        Ok(())
    }

    /// A full disk or a deleted library looks like a student's failure, but fails the reference too.
    fn ensure_sound(&self, lesson: &Lesson, verdict: &Verdict) -> Result<()> {
        let reference = self.reference(lesson)?;
        if !verdict.passed()
            && let Some((step, expected)) = lesson.steps.iter().zip(&reference.steps).next()
        {
            let run = self.bench.run(&reference.program, &step.name, None)?;
            ensure_passed(step, &expected.public, &run)?;
        }
        Ok(())
    }
}

impl Reference {
    fn new(
        bench: &Workbench,
        lesson: &Lesson,
        built: Result<Result<Program, CompileFailure>>,
        secret: &Secret,
    ) -> Result<Self> {
        // rustc's message quotes the solution, so it is for the terminal alone.
        let program = built?.map_err(|CompileFailure(message)| {
            eprintln!("{}", without_colour(&message));
            anyhow!("the reference solution does not compile")
        })?;
        let (seed, mut steps) = (secret.seed(&lesson.id), Vec::new());
        for step in &lesson.steps {
            let public = snapshot::cases(lesson, &step.name)?;
            ensure_passed(step, &public, &bench.run(&program, &step.name, None)?)?;
            let run = bench.run(&program, &step.name, Some(seed))?;
            ensure!(
                step_status(step, &run.cases, &run) == Status::Passed,
                "the reference solution of `{}` fails on this secret's hidden data",
                step.name
            );
            steps.push(Expected {
                public,
                hidden: run.cases,
            });
        }
        Ok(Self {
            program,
            seed,
            steps,
        })
    }
}

fn ensure_passed(step: &Step, expected: &[Case], run: &Run) -> Result<()> {
    let status = step_status(step, expected, run);
    ensure!(
        status == Status::Passed,
        "the reference solution of `{}` does not pass here ({}); if it was edited, run `cargo xtask renew` {}",
        step.name,
        status.name(),
        run.output
    );
    Ok(())
}

/// The figure that a step returned for its first input, beside the reference's.
fn picture(step: &Step, expected: &[Case], run: Run) -> Option<Picture> {
    let (target, mut yours) = (expected.first()?, run.cases.into_iter().next()?);
    yours.call.label.clone_from(&target.call.label);
    let picture = Picture::of_main(slice::from_ref(target), &[yours]).pop()?;
    let caption = format!("Step `{}`, on {}", step.name, target.call.label);
    picture
        .target
        .is_some()
        .then_some(Picture { caption, ..picture })
}

/// A bug of ours that one submission sets off must not end the run for the whole class.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let describe =
        |_: Box<dyn Any + Send>| Err(anyhow!("the grader panicked: see its message above"));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(describe)
}
