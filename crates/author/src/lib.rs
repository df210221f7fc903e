//! Tools for writing lessons. A lesson's solution is its one source: the starter, the snapshots
//! and the target pictures are all made from it.

pub mod audit;
mod drift;
pub mod generate;
mod indexes;
mod mutate;
pub mod scaffold;
mod starter;
pub mod wrong;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use checker::{Course, Kit, Lesson, Program, Side, Workbench, files};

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

    pub fn solution(&self, lesson: &Lesson) -> Result<String> {
        files::read_text(&self.course.answer_path(lesson, Side::Solutions))
    }

    /// A right answer that was written from the page and the starter alone.
    pub fn second_solution_path(&self, lesson: &Lesson) -> PathBuf {
        self.course
            .root
            .join(format!("solutions/second/{}.rs", lesson.id))
    }

    /// Compiles an answer that has to compile.
    pub fn compile(&self, lesson: &Lesson, source: &str) -> Result<Program> {
        let compiled = self
            .bench
            .compile(lesson, Side::Solutions, source.as_bytes())?;
        compiled.map_err(|failure| anyhow!("it does not compile:\n{}", failure.0))
    }
}
