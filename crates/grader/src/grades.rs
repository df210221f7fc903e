//! Grades, as `grades.json` has them.

use anyhow::Result;
use checker::{Status, StepVerdict};
use course::Lesson;
use serde::Serialize;

use crate::{
    intake::{Answer, Handed, Platform},
    marking::Marked,
    points::Points,
    secret::sha256,
    text::line,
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
    pub platform: Platform,
    pub late: bool,
    /// Empty after a grader error.
    pub total: Option<Points>,
    pub max: Points,
    pub feedback: String,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub is_doubtful: bool,
    pub lessons: Vec<LessonGrade>,
}

#[derive(Serialize)]
pub struct LessonGrade {
    pub id: String,
    pub status: Outcome,
    pub points: Option<Points>,
    pub max: Points,
    /// Why it is unreadable, or what the grader error was.
    pub reason: Option<String>,
    pub file: Option<String>,
    pub sha256: Option<String>,
    pub steps: Vec<StepGrade>,
}

#[derive(Serialize)]
pub struct StepGrade {
    pub name: String,
    pub status: Status,
    pub points: Points,
    pub max: Points,
    pub mistake: Option<String>,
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

    fn of(status: Status) -> Self {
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
    /// For a lesson that was not run. Only a grader error leaves it without a score.
    pub fn unmarked(lesson: &Lesson, max: Points, status: Outcome, reason: Option<String>) -> Self {
        Self {
            id: lesson.id.clone(),
            status,
            points: (status != Outcome::GraderError).then(Points::default),
            max,
            reason,
            file: None,
            sha256: None,
            steps: Vec::new(),
        }
    }

    /// `marked` is there if the lesson was handed in.
    pub fn of(
        lesson: &Lesson,
        max: Points,
        handed: &Handed,
        marked: Option<&Result<Marked>>,
    ) -> Self {
        match (handed, marked) {
            (Handed::In(answer), Some(marked)) => Self::of_answer(lesson, max, answer, marked),
            (Handed::Unreadable(reason), _) => {
                Self::unmarked(lesson, max, Outcome::Unreadable, Some(reason.clone()))
            }
            _ => Self::unmarked(lesson, max, Outcome::Missing, None),
        }
    }

    fn of_answer(lesson: &Lesson, max: Points, answer: &Answer, marked: &Result<Marked>) -> Self {
        let mut grade = match marked {
            Ok(marked) => {
                let grade = |(i, step): (usize, &StepVerdict)| {
                    let max = max.share(i, lesson.steps.len());
                    StepGrade {
                        name: step.name.clone(),
                        status: step.status,
                        points: if step.status == Status::Passed {
                            max
                        } else {
                            Points::default()
                        },
                        max,
                        mistake: step.mistake().map(String::from),
                        only_public: step.is_only_public(),
                    }
                };
                let steps: Vec<_> = marked.verdict.steps.iter().enumerate().map(grade).collect();
                Self {
                    points: Some(steps.iter().map(|step| step.points).sum()),
                    steps,
                    ..Self::unmarked(lesson, max, Outcome::of(marked.verdict.status), None)
                }
            }
            Err(error) => Self::unmarked(
                lesson,
                max,
                Outcome::GraderError,
                Some(format!("{error:#}")),
            ),
        };
        (grade.file, grade.sha256) = (Some(answer.path.clone()), Some(sha256(&answer.source)));
        grade
    }

    /// What went wrong, such as `wrong (mse), time-out (train)`. Empty if nothing did.
    fn remark(&self) -> String {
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
            _ => groups
                .into_iter()
                .map(remark)
                .collect::<Vec<_>>()
                .join(", "),
        }
    }
}

impl StudentGrade {
    /// Everything that the instructor should know, in one line.
    pub fn remarks(&self) -> String {
        let mut remarks: Vec<String> = self.late.then(|| "late".into()).into_iter().collect();
        let by_lesson: Vec<_> = self
            .lessons
            .iter()
            .map(|lesson| (&*lesson.id, lesson.remark()))
            .collect();
        for alike in by_lesson
            .chunk_by(|a, b| a.1 == b.1)
            .filter(|alike| !alike[0].1.is_empty())
        {
            let ids: Vec<&str> = alike.iter().map(|(id, _)| *id).collect();
            remarks.push(format!("{}: {}", ids.join(", "), alike[0].1));
        }
        remarks.extend(self.notes.iter().cloned());
        remarks.join("; ")
    }

    /// Whether a person should look at it, whatever the score.
    pub fn needs_attention(&self) -> bool {
        let is_unusual = |lesson: &LessonGrade| {
            lesson.reason.is_some() || lesson.steps.iter().any(|step| step.only_public)
        };
        self.is_doubtful || self.lessons.iter().any(is_unusual)
    }

    /// Such as `Jane Doe (31)`.
    pub fn who(&self) -> String {
        match self.name == self.student {
            true => line(&self.name),
            false => line(&format!("{} ({})", self.name, self.student)),
        }
    }
}

/// A score as a gradebook has it: empty after a grader error.
pub fn score(points: Option<Points>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}
