//! The files of a lesson. The launcher, which can have no dependencies, includes this file too.

pub const LESSONS: &str = "crates/lessons";
pub(crate) const SETTINGS: &str = "lesson.toml";

/// Whether the lesson with this id is the warm-up, which is lesson 00. Its starter has a compile
/// error on purpose, and a learner who is further on does not have to take it.
pub fn is_warm_up(id: &str) -> bool {
    id.starts_with("00_")
}

/// Whose answers are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Exercises,
    Solutions,
}

impl Side {
    /// The side that a command means, given whether it has the option `--solutions`.
    pub fn of(solutions: bool) -> Self {
        match solutions {
            true => Self::Solutions,
            false => Self::Exercises,
        }
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::Exercises => "exercises",
            Self::Solutions => "solutions",
        }
    }
}

/// A file or folder of a lesson.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    Page,
    Answer(Side),
    /// The folder that is handed out.
    Folder,
    Settings,
    Probes,
    Laws,
    /// The plots that `main` draws with the learner's steps. A lesson may have none.
    Illustrations,
    /// The folder with the files that its code may include. A lesson may have none.
    Data,
    /// The untouched starter. The one in `exercises/` belongs to the learner.
    Starter,
    Snapshot(&'a str),
    Picture(&'a str),
    /// A right answer that was written from the page and the starter alone.
    Second,
    Wrong,
    Oracle,
    OracleValues,
    Claims,
}

impl Part<'_> {
    /// Its path from the course's folder, as messages show it.
    pub fn of(self, id: &str) -> String {
        match self {
            Self::Page => format!("exercises/{id}.md"),
            Self::Answer(side) => format!("{}/{id}.rs", side.folder()),
            Self::Folder => format!("{LESSONS}/{id}"),
            Self::Settings => format!("{LESSONS}/{id}/{SETTINGS}"),
            Self::Probes => format!("{LESSONS}/{id}/probes.rs"),
            Self::Laws => format!("{LESSONS}/{id}/laws.rs"),
            Self::Illustrations => format!("{LESSONS}/{id}/illustrations.rs"),
            Self::Data => format!("{LESSONS}/{id}/data"),
            Self::Starter => format!("{LESSONS}/{id}/starter.rs"),
            Self::Snapshot(name) => format!("{LESSONS}/{id}/{name}.snap"),
            Self::Picture(name) => format!("{LESSONS}/{id}/{name}.svg"),
            Self::Second => format!("solutions/{id}/second.rs"),
            Self::Wrong => format!("solutions/{id}/wrong.toml"),
            Self::Oracle => format!("solutions/{id}/oracle.py"),
            Self::OracleValues => format!("solutions/{id}/oracle.json"),
            Self::Claims => format!("solutions/{id}/claims.rs"),
        }
    }
}
