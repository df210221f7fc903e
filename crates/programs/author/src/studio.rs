//! What all the authors' tools need.

use anyhow::{Result, ensure};
use checker::{
    Harness, Kit, Run,
    build::{Profile, Program, build},
};
use course::{Course, Lesson, Side};
use record::Request;

/// A course, and the means to run answers to it.
pub struct Studio {
    pub course: Course,
    pub harness: Harness,
}

impl Studio {
    pub fn new(course: Course) -> Result<Self> {
        let scratch = course.state_folder().join("scratch");
        let harness = Harness::for_user(Kit::ready(&course)?, &scratch);
        Ok(Self { course, harness })
    }

    /// Compiles an answer that has to compile.
    pub fn compile(&self, lesson: &Lesson, source: &str) -> Result<Program> {
        let answer = (Side::Solutions, source.as_bytes());
        build(&self.harness, lesson, answer, Profile::Full, &drop)?.whole()
    }

    pub(crate) fn run(&self, program: &Program, step: &str, seed: Option<u64>) -> Result<Run> {
        checker::run(&self.harness, program, &Request::new(step, seed))
    }

    /// A run that has to finish, and to record something.
    pub(crate) fn reference_run(
        &self,
        program: &Program,
        step: &str,
        seed: Option<u64>,
    ) -> Result<Run> {
        let run = self.run(program, step, seed)?;
        ensure!(
            run.finished(),
            "`{step}` did not finish: {:?}\n{}",
            run.ending,
            run.output
        );
        ensure!(
            !run.cases.is_empty(),
            "`{step}` recorded nothing: a probe must call its step, and `main` must save a figure"
        );
        Ok(run)
    }
}
