//! What `watch` knows, and the events that change it.

use anyhow::Result;
use checker::Verdict;
use course::{Course, Lesson};
use explain::Findings;
use sandbox::Cancel;

pub enum Event {
    /// Something happened in the folder of exercises, which may be a save.
    FileChanged,
    /// A library or a snapshot changed.
    CourseChanged,
    Input(crossterm::event::Event),
    InputClosed,
    SiteOutput(String),
    /// What the running check knows so far.
    EarlyVerdict(Verdict),
    Checked(Result<Verdict>),
    /// With the flag that is set if it is no longer wanted.
    Explained(Cancel, Result<Explanation>),
}

pub enum Explanation {
    /// The search goes on after this.
    Advice(Findings),
    Findings(Findings),
    Hint(String),
    Trace(String),
}

pub struct Progress<'a> {
    pub course: &'a Course,
    pub verdicts: Vec<Verdict>,
    /// The index of the lesson on the screen.
    pub current: usize,
    /// For that lesson.
    pub findings: Findings,
    pub activity: Activity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Idle,
    Checking,
    /// The check of this lesson goes on, but its status has been shown.
    Finishing(usize),
    Explaining,
}

impl<'a> Progress<'a> {
    pub fn lesson(&self) -> &'a Lesson {
        &self.course.lessons[self.current]
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdicts[self.current]
    }
}
