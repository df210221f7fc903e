//! What only a grader has: the solution, and its results on the hidden inputs.

use anyhow::{Result, anyhow, ensure};
use course::{Lesson, Part, Side};
use record::{Case, Request};
use source::{Outline, with_only};

use crate::{
    build::{Build, Profile, Program, build, link},
    expected::Expected,
    harness::Harness,
    judge::step_status,
    run::run,
    verdict::Status,
};

pub struct Reference {
    pub expected: Expected,
    pub seed: u64,
    /// The record of each step on the inputs of that seed.
    pub(super) hidden: Vec<Vec<Case>>,
    source: String,
    program: Program,
}

impl Reference {
    /// Runs the solution on the inputs of `seed`, in the same way as the answers will be run.
    pub fn new(harness: &Harness, lesson: &Lesson, seed: u64) -> Result<Self> {
        let source = lesson.read(Part::Answer(Side::Solutions))?;
        let solution = (Side::Solutions, source.as_bytes());
        // rustc's message quotes the solution, so it goes to the terminal and to no feedback.
        let program = build(harness, lesson, solution, Profile::Fast, &drop)?.whole();
        let program = program.map_err(|error| {
            eprintln!("{error}");
            anyhow!("the reference solution does not compile")
        })?;
        let mut hidden = Vec::new();
        for step in &lesson.steps {
            let run = run(harness, &program, &Request::new(&step.name, Some(seed)))?;
            ensure!(
                step_status(step, &run.cases, &run) == Status::Passed,
                "the reference solution of `{}` fails on this secret's hidden data",
                step.name
            );
            hidden.push(run.cases);
        }
        let reference = Self {
            expected: Expected::load(lesson)?,
            seed,
            hidden,
            source,
            program,
        };
        (0..lesson.steps.len()).try_for_each(|index| reference.ensure_passes(harness, index))?;
        Ok(reference)
    }

    /// Fails unless the solution passes the step at `index`. A full disk or a deleted library
    /// would look like a student's mistake, but it makes the solution fail too.
    pub(super) fn ensure_passes(&self, harness: &Harness, index: usize) -> Result<()> {
        let step = &self.expected.lesson.steps[index];
        let run = run(harness, &self.program, &Request::new(&step.name, None))?;
        let status = step_status(step, &self.expected.steps[index], &run);
        ensure!(
            status == Status::Passed,
            "the reference solution of `{}` does not pass here ({}); if it was edited, run `cargo xtask renew` {}",
            step.name,
            status.name(),
            run.output
        );
        Ok(())
    }

    /// Whether the step at `index` passes when its `callees` are the solution's, so that a mistake
    /// costs points only once. The second value says whether the machine interrupted this.
    ///
    /// Such a program holds the solution and could read its own source, so nothing else is kept.
    pub(super) fn passes_with_right_callees(
        &self,
        harness: &Harness,
        build: &Build,
        index: usize,
        callees: &[String],
    ) -> Result<(bool, bool)> {
        let lesson = &self.expected.lesson;
        let step = &lesson.steps[index];
        let answer = build.stubbed_source.as_ref().unwrap_or(&build.source);
        let answer = with_only(answer, std::slice::from_ref(&step.name));
        let source = spliced(&answer, &with_only(&self.source, callees), callees);
        let compiled = link(
            harness,
            lesson,
            (&build.file, &source),
            &[&step.name],
            Profile::Fast,
        )?
        .compiled;
        let Some(program) = &compiled.program else {
            return Ok((false, compiled.was_interrupted()));
        };
        let inputs = [
            (None, &self.expected.steps[index]),
            (Some(self.seed), &self.hidden[index]),
        ];
        for (seed, cases) in inputs {
            let run = run(harness, program, &Request::new(&step.name, seed))?;
            if step_status(step, cases, &run) != Status::Passed {
                return Ok((false, run.was_interrupted));
            }
        }
        Ok((true, false))
    }
}

/// `answer` with the solution's `callees` in place of its own. The rest of the solution is in a
/// private module, where the answer cannot call it.
fn spliced(answer: &str, solution: &str, callees: &[String]) -> String {
    let mut text = answer.to_owned();
    for function in Outline::of(answer).functions.iter().rev() {
        if callees.contains(&function.name) {
            text.replace_range(function.whole.clone(), "");
        }
    }
    let names = callees.join(",");
    format!(
        "{text}\nmod __reference {{ mod private {{\n{solution}\n}} pub use private::{{{names}}}; }}\n\
         use __reference::{{{names}}};"
    )
}
