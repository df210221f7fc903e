//! Grades, as `grades.json` has them.

use checker::Status;
use serde::Serialize;

use crate::{
    base::{
        points::Points,
        text::{by_item, counted, line},
    },
    class::{Concern, Flag, Mark},
    record::Timing,
};

/// Raised when a field of `grades.json` changes its meaning or goes away.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Gradebook {
    pub format_version: u32,
    pub title: String,
    pub sandbox: bool,
    pub max: Points,
    /// What concerns no one student, such as a file that belongs to nobody.
    pub notices: Vec<String>,
    pub students: Vec<StudentGrade>,
}

#[derive(Serialize)]
pub struct StudentGrade {
    pub student: String,
    pub name: String,
    pub platform: &'static str,
    pub group: Option<String>,
    pub handed_in: bool,
    pub late: bool,
    /// Empty after a grader error, and while it waits for a marker or a time.
    pub total: Option<Points>,
    /// Whether the total is a grade that someone entered on the platform.
    pub is_from_platform: bool,
    #[serde(skip)]
    pub entry: Entry,
    pub max: Points,
    pub feedback: String,
    /// On which files were graded. The student sees them too.
    pub notes: Vec<String>,
    /// For the instructor alone.
    pub flags: Vec<Flag>,
    pub marks: Vec<Mark>,
    pub lessons: Vec<LessonGrade>,
    pub questions: Vec<QuestionGrade>,
}

/// What an import file does with a student's grade. The numbers are in the platform's units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Entry {
    /// The cell stays as the roster has it.
    #[default]
    Nothing,
    /// The cell gets the grader's grade.
    Send(Points),
    /// The cell has the platform's own grade.
    Keep(Points),
}

#[derive(Serialize)]
pub struct QuestionGrade {
    pub id: String,
    pub status: Written,
    pub points: Option<Points>,
    pub max: Points,
    /// Of the answer.
    pub sha256: Option<String>,
    #[serde(flatten)]
    pub delay: Delay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Written {
    Marked,
    Unmarked,
    NoAnswer,
}

/// How late a file was, and what that cost.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Delay {
    #[serde(skip)]
    pub timing: Timing,
    pub days_late: u32,
    pub penalty: Points,
}

#[derive(Clone, Serialize)]
pub struct LessonGrade {
    pub id: String,
    pub status: Outcome,
    pub points: Option<Points>,
    pub max: Points,
    /// Why it is unreadable, or what the grader error was.
    pub reason: Option<String>,
    pub file: Option<String>,
    pub sha256: Option<String>,
    #[serde(flatten)]
    pub delay: Delay,
    pub steps: Vec<StepGrade>,
    /// Whether at least one step is written.
    #[serde(skip)]
    pub has_work: bool,
}

#[derive(Clone, Serialize)]
pub struct StepGrade {
    pub name: String,
    pub status: Status,
    pub points: Points,
    pub max: Points,
    pub mistake: Option<String>,
    #[serde(skip)]
    pub explanation: String,
    pub only_public: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Wrong,
    NotWritten,
    Crashed,
    TimedOut,
    CompileError,
    Missing,
    Unreadable,
    GraderError,
}

impl Gradebook {
    /// Adds remarks, each flag with its student's place.
    pub fn annotate(&mut self, flags: Vec<(usize, Flag)>, notices: impl Iterator<Item = String>) {
        flags
            .into_iter()
            .for_each(|(i, flag)| self.students[i].flags.push(flag));
        self.notices.extend(notices);
    }
}

impl Outcome {
    pub fn words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Wrong => "wrong",
            Self::NotWritten => "not written",
            Self::Crashed => "crashed",
            Self::TimedOut => "time-out",
            Self::CompileError => "compile error",
            Self::Missing => "missing",
            Self::Unreadable => "unreadable",
            Self::GraderError => "grader error",
        }
    }

    pub fn of(status: Status) -> Self {
        match status {
            Status::Passed => Self::Passed,
            Status::Failed | Status::Blocked => Self::Wrong,
            Status::Todo => Self::NotWritten,
            Status::Crashed => Self::Crashed,
            Status::TimedOut => Self::TimedOut,
            Status::CompileError => Self::CompileError,
        }
    }
}

impl Delay {
    /// Such as `2 days late, which cost 1.5`.
    pub fn words(self) -> Option<String> {
        let days = counted(self.days_late as usize, "day");
        match self.timing {
            Timing::OnTime | Timing::Undated => None,
            Timing::Flagged => Some("late".into()),
            Timing::Days(_) if self.penalty == Points::ZERO => Some(format!("{days} late")),
            Timing::Days(_) => Some(format!("{days} late, which cost {}", self.penalty)),
        }
    }
}

impl LessonGrade {
    /// What went wrong, such as `wrong (mse), time-out (train)`. Empty if nothing did.
    pub fn remark(&self) -> String {
        if let Some(reason) = &self.reason {
            return format!("{}: {reason}", self.status.words());
        }
        let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
        for step in self
            .steps
            .iter()
            .filter(|step| step.status != Status::Passed)
        {
            let words = match (step.status, Outcome::of(step.status).words()) {
                (Status::Blocked, _) => "blocked".into(),
                (_, words) if step.only_public => format!("{words} on hidden data"),
                (_, words) => words.into(),
            };
            match groups.iter_mut().find(|(known, _)| *known == words) {
                Some((_, names)) => names.push(&step.name),
                None => groups.push((words, vec![&step.name])),
            }
        }
        let remark = |(words, names): (String, Vec<&str>)| match names.len() == self.steps.len() {
            true => words,
            false => format!("{words} ({})", names.join(", ")),
        };
        match self.status {
            Outcome::Missing => self.status.words().into(),
            Outcome::CompileError if groups.is_empty() => "compile error, outside the steps".into(),
            _ => groups
                .into_iter()
                .map(remark)
                .collect::<Vec<_>>()
                .join(", "),
        }
    }
}

impl StudentGrade {
    /// Each lesson and then each question, with its points and how late it was.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Option<Points>, Delay)> {
        let lessons = self.lessons.iter().map(|it| (&*it.id, it.points, it.delay));
        lessons.chain(
            self.questions
                .iter()
                .map(|it| (&*it.id, it.points, it.delay)),
        )
    }

    /// Each late file's lesson or question, and how late it was.
    pub fn delays(&self) -> Vec<String> {
        // Items that are equally late share a note, with what they cost together.
        by_item(self.parts().filter_map(|(id, _, delay)| {
            let alike = self.parts().filter(|it| it.2.days_late == delay.days_late);
            let penalty = alike.map(|it| it.2.penalty).sum();
            Some((id, Delay { penalty, ..delay }.words()?))
        }))
    }

    /// What went wrong in the lessons.
    pub fn shortfalls(&self) -> Vec<String> {
        match self.handed_in {
            true => by_item(
                self.lessons
                    .iter()
                    .map(|lesson| (&*lesson.id, lesson.remark())),
            ),
            false => vec!["handed in nothing".into()],
        }
    }

    /// Everything that the instructor should know, in one line.
    pub fn remarks(&self) -> String {
        let has_days = self.lessons.iter().any(|lesson| lesson.delay.days_late > 0);
        let mut remarks = match (self.late, has_days) {
            (true, false) => vec!["late".into()],
            _ => self.delays(),
        };
        remarks.extend(self.shortfalls());
        remarks.extend(self.marks.iter().map(Mark::sentence));
        let is_new = |flag: &&Flag| {
            use Concern::*;
            matches!(
                flag.concern,
                Conflict | Identity | Marks | Import | Draft | Unmarked
            ) || flag.concern == NoScore && !flag.text.contains(Outcome::GraderError.words())
        };
        remarks.extend(
            self.flags
                .iter()
                .filter(is_new)
                .map(|flag| flag.text.clone()),
        );
        remarks.extend(self.notes.iter().cloned());
        remarks.join("; ")
    }

    /// Whether there is anything of theirs to grade, or any decision on them.
    pub fn has_grounds(&self) -> bool {
        self.handed_in
            || self.is_from_platform
            || self.marks.iter().any(|mark| !mark.effect().is_empty())
    }

    /// Such as `Jane Doe (31)`.
    pub fn who(&self) -> String {
        match self.name == self.student {
            true => line(&self.name),
            false => line(&format!("{} ({})", self.name, self.student)),
        }
    }
}
