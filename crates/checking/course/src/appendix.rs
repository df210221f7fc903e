//! The pages for learners that belong to no lesson.

use crate::{course::Course, lesson::Lesson};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appendix {
    /// The name of its file, without `.md`.
    pub name: &'static str,
    /// What a list of lessons calls it.
    pub title: &'static str,
}

impl Appendix {
    pub const CANDLE: Self = Self {
        name: "candle",
        title: "From NumPy to candle",
    };
    pub const ENDING: Self = Self {
        name: "ending",
        title: "Recap, projects and glossary",
    };
    pub const ALL: [Self; 2] = [Self::CANDLE, Self::ENDING];

    /// Its path from the course's folder.
    pub fn page(self) -> String {
        format!("docs/{}.md", self.name)
    }
}

impl Course {
    /// The appendices that this copy has. A handout without the last lesson lacks the ending.
    pub fn appendices(&self) -> impl Iterator<Item = Appendix> {
        let is_here = |it: &Appendix| self.root.join(it.page()).is_file();
        Appendix::ALL.into_iter().filter(is_here)
    }

    pub fn ending(&self) -> Option<Appendix> {
        self.appendices().find(|&it| it == Appendix::ENDING)
    }

    pub fn ends_with(&self, lesson: &Lesson) -> bool {
        self.lessons.last().is_some_and(|last| last.id == lesson.id)
    }
}
