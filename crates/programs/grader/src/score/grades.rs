//! Grades, as `grades.json` has them.

use checker::Status;
use serde::Serialize;

use crate::{
    base::{
        points::Points,
        text::{by_item, counted},
    },
    class::{Concern, Flag, Mark},
    judge::JudgedStep,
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

#[derive(Default, Serialize)]
pub struct StudentGrade {
    pub student: String,
    pub name: String,
    /// Such as `Jane Doe (31)`.
    #[serde(skip)]
    pub who: String,
    pub platform: String,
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

#[derive(Default, Serialize)]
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

#[derive(Serialize)]
pub struct StepGrade {
    pub name: String,
    pub points: Points,
    pub max: Points,
    #[serde(flatten)]
    pub judged: JudgedStep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Wrong,
    NotWritten,
    Crashed,
    TimedOut,
    CompileError,
    #[default]
    Missing,
    Unreadable,
    GraderError,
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

impl LessonGrade {
    /// Whether the file has a compile error that cost no step.
    pub fn has_free_error(&self) -> bool {
        let mut statuses = self.steps.iter().map(|step| step.judged.status);
        self.status == Outcome::CompileError && statuses.all(|it| it != Status::CompileError)
    }

    /// What went wrong, such as `wrong (mse), time-out (train)`. Empty if nothing did.
    pub fn remark(&self) -> String {
        if self.steps.is_empty() {
            let reason = self.reason.iter().map(|reason| format!(": {reason}"));
            return self.status.words().to_string() + &reason.collect::<String>();
        }
        let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
        for StepGrade { name, judged, .. } in &self.steps {
            let words = match (judged.status, Outcome::of(judged.status).words()) {
                (Status::Passed, _) => continue,
                (Status::Blocked, _) => "blocked".into(),
                (_, words) if judged.only_public => format!("{words} on hidden data"),
                (_, words) => words.into(),
            };
            match groups.iter_mut().find(|(known, _)| *known == words) {
                Some((_, names)) => names.push(name),
                None => groups.push((words, vec![name])),
            }
        }
        let remark = |(words, names): (String, Vec<&str>)| match names.len() == self.steps.len() {
            true => words,
            false => format!("{words} ({})", names.join(", ")),
        };
        let mut remarks: Vec<String> = groups.into_iter().map(remark).collect();
        let free_error = "compile error outside the steps".into();
        remarks.extend(self.has_free_error().then_some(free_error));
        remarks.join(", ")
    }
}

impl StudentGrade {
    /// Each lesson and then each question, with its points and how late it was.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Option<Points>, Delay)> {
        let (lessons, questions) = (self.lessons.iter(), self.questions.iter());
        let lessons = lessons.map(|it| (&*it.id, it.points, it.delay));
        lessons.chain(questions.map(|it| (&*it.id, it.points, it.delay)))
    }

    /// Such as `a, b: 2 days late, which cost 1.5`. Parts that are equally late share a note.
    pub fn delays(&self) -> Vec<String> {
        by_item(self.parts().filter_map(|(id, _, delay)| {
            let alike = self.parts().filter(|it| it.2.days_late == delay.days_late);
            let cost: Points = alike.map(|it| it.2.penalty).sum();
            let days = counted(delay.days_late as usize, "day");
            let words = match delay.timing {
                Timing::Days(_) if cost == Points::ZERO => format!("{days} late"),
                Timing::Days(_) => format!("{days} late, which cost {cost}"),
                _ => "late".into(),
            };
            delay.timing.is_late().then_some((id, words))
        }))
    }

    /// Everything that the instructor should know, in one line.
    pub fn remarks(&self) -> String {
        let has_days = self.parts().any(|it| it.2.days_late > 0);
        let mut remarks = match self.late && !has_days {
            true => vec!["late".into()],
            false => self.delays(),
        };
        match self.handed_in {
            true => remarks.extend(by_item(
                self.lessons.iter().map(|it| (&*it.id, it.remark())),
            )),
            false => remarks.push("handed in nothing".into()),
        }
        remarks.extend(self.marks.iter().map(Mark::sentence));
        for Flag { concern, text } in &self.flags {
            use Concern::*;
            let is_new = matches!(
                concern,
                Conflict | Identity | Marks | Import | Draft | Unmarked
            ) || *concern == NoScore && !text.contains(Outcome::GraderError.words());
            remarks.extend(is_new.then(|| text.clone()));
        }
        remarks.extend(self.notes.iter().cloned());
        remarks.join("; ")
    }

    /// Whether there is anything of theirs to grade, or any decision on them.
    pub fn has_grounds(&self) -> bool {
        self.handed_in || self.is_from_platform || self.marks.iter().any(Mark::has_effect)
    }
}
