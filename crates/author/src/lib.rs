//! Tools for writing lessons. A lesson's solution is its one source: the starter, the snapshots
//! and the target pictures are all made from it.

pub mod audit;
mod clues;
mod drift;
pub mod generate;
mod indexes;
mod mutants;
pub mod scaffold;
mod starter;
pub mod wrong;

use anyhow::Result;
use checker::{Kit, Program, Workbench};
use course::{Course, Lesson, Side};

pub use drift::same_but_for_drift;

/// A course, and the means to run answers to it.
pub struct Studio {
    pub course: Course,
    pub bench: Workbench,
}

impl Studio {
    pub fn new(course: Course) -> Result<Self> {
        let scratch = course.state_folder().join("scratch");
        let bench = Workbench::new(Kit::ready(&course)?, scratch);
        Ok(Self { course, bench })
    }

    /// Compiles an answer that has to compile.
    pub fn compile(&self, lesson: &Lesson, source: &str) -> Result<Program> {
        let compiled = self
            .bench
            .compile(lesson, Side::Solutions, source.as_bytes())?;
        compiled.whole()
    }
}
