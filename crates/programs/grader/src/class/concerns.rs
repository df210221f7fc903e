//! What the instructor should look at.

use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Flag {
    pub concern: Concern,
    pub text: String,
}

/// From the most pressing to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    Conflict,
    NoScore,
    Identity,
    Marks,
    ChangedWork,
    Import,
    Unreadable,
    OnlyPublic,
    Files,
    Draft,
    Unmarked,
    CompileError,
    Zero,
    Missing,
    Late,
}

impl Concern {
    pub fn flag(self, text: impl Into<String>) -> Flag {
        let (concern, text) = (self, text.into());
        Flag { concern, text }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Conflict => "Conflicts with the platform's grade",
            Self::NoScore => "No score, until something is fixed",
            Self::Identity => "Whose work it is",
            Self::Marks => "Marks to check",
            Self::ChangedWork => "Marks for work that has changed",
            Self::Import => "The platform's grade",
            Self::Unreadable => "Unreadable uploads",
            Self::OnlyPublic => "Right on the public inputs alone",
            Self::Files => "Files passed over",
            Self::Draft => "Drafts",
            Self::Unmarked => "Written answers to mark",
            Self::CompileError => "Compile errors",
            Self::Zero => "Zeros",
            Self::Missing => "Missing work",
            Self::Late => "Late work",
        }
    }

    /// Whether each case gets a line in the terminal, and not only a count.
    pub fn is_pressing(self) -> bool {
        self <= Self::Draft
    }
}
