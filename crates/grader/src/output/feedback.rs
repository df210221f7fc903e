//! What one student gets back: a page, or the same as comments in their code.

use anyhow::Result;
use checker::Status;
use explain::{Findings, StepFindings, Suspect};
use pages::escape;
use plumbing::text::{printable, without_colour};
use serde_json::{Value, json};

use super::templates::page;
use crate::{
    base::{points::Points, text::line},
    class::{Case, Mark},
    judge::{Judgement, without_panic},
    record::Settings,
    score::{LessonGrade, Outcome, StudentGrade, Written},
};

/// The lines that are shown on each side of a suspect one.
const CONTEXT: usize = 4;
const FROM_PLATFORM: &str =
    "This total was entered in the gradebook, so it may differ from the sum of the points below.";
const MAY_BE_DEDUCTED: &str =
    "If late work loses points in the gradebook, that is not included here.";

pub struct Feedback<'a> {
    pub settings: &'a Settings<'a>,
    pub case: &'a Case<'a>,
    pub grade: &'a StudentGrade,
    /// For each lesson, the student's code and its judgement, if it has one.
    pub judged: Vec<Option<(&'a str, Judgement)>>,
}

/// Why a lesson has no verdict. A grader error's cause is the instructor's business.
pub fn explanation(grade: &LessonGrade) -> String {
    match (grade.status, &grade.reason) {
        (Outcome::GraderError, _) => {
            "The grader failed on this lesson, so it has no score yet. That is not a zero.".into()
        }
        (_, Some(reason)) => format!("It could not be read: {reason}."),
        (_, None) => format!(
            "No file named `{}.rs`, or with its steps, was handed in.",
            grade.id
        ),
    }
}

/// A step's diagnosis and its suspect lines, as text. Empty if it passed.
pub fn step_report(judgement: &Judgement, i: usize) -> String {
    let (verdict, findings) = (&judgement.verdict, &judgement.findings);
    let step = &verdict.steps[i];
    let mut parts = vec![step.message()];
    if verdict
        .steps
        .iter()
        .position(|step| step.status == Status::CompileError)
        == Some(i)
    {
        parts.push(without_colour(&verdict.message));
    }
    for (
        sentence,
        Suspect {
            place, question, ..
        },
    ) in findings
        .of(&step.name)
        .into_iter()
        .flat_map(StepFindings::pointers)
    {
        parts.push(format!(
            "{sentence}\n  {} | {}\n{question}",
            place.line,
            place.code.trim()
        ));
    }
    parts.push(step.output.clone());
    printable(parts.join("\n\n").trim())
}

/// One sentence for each lesson that did not pass, with its mistakes if they are known.
pub fn in_brief(grade: &StudentGrade) -> impl Iterator<Item = String> {
    grade
        .lessons
        .iter()
        .filter(|it| it.status != Outcome::Passed)
        .map(|lesson| {
            let mistakes = lesson.steps.iter().filter(|step| step.mistake.is_some());
            let mistakes: String = mistakes
                .map(|step| format!(" {}: {}", step.name, step.explanation))
                .collect();
            let remark = if lesson.steps.is_empty() {
                explanation(lesson)
            } else {
                lesson.remark() + "."
            };
            format!(
                "{}, {}: {remark}{mistakes}",
                lesson.id,
                out_of(lesson.points, lesson.max)
            )
        })
}

fn out_of(points: Option<Points>, max: Points) -> String {
    points.map_or("no score yet".into(), |points| format!("{points} of {max}"))
}

fn suspects_on(findings: &Findings, line: usize) -> impl Iterator<Item = &Suspect> {
    let suspects = findings.steps.iter().flat_map(|step| &step.suspects);
    suspects.filter(move |suspect| suspect.place.line == line)
}

/// A badge's class and words. They go by the points, and by `otherwise` where there are none.
fn badge(points: Option<Points>, max: Points, otherwise: [&'static str; 2]) -> [&'static str; 2] {
    match points {
        Some(points) if points >= max && max > Points::ZERO => ["passed", "full points"],
        Some(points) if points > Points::ZERO => ["blocked", "partly right"],
        _ => otherwise,
    }
}

fn lesson_badge(grade: &LessonGrade) -> [&'static str; 2] {
    let class = match grade.status {
        Outcome::Passed if grade.points.is_some_and(|it| it < grade.max) => {
            return ["blocked", "points taken off"];
        }
        Outcome::Passed => "passed",
        Outcome::NotWritten | Outcome::Missing => "todo",
        Outcome::GraderError => "blocked",
        _ => "failed",
    };
    badge(grade.points, grade.max, [class, grade.status.words()])
}

/// The lines of `source` that `is_shown` picks by number, with the suspect ones marked.
fn listing(source: &str, findings: &Findings, is_shown: impl Fn(usize) -> bool) -> String {
    let mut html = String::new();
    for (number, code) in (1..)
        .zip(printable(source).lines())
        .filter(|it| is_shown(it.0))
    {
        let tag = suspects_on(findings, number)
            .next()
            .map_or("span", |_| "mark");
        html += &format!("<{tag} data-line=\"{number}\">{}\n</{tag}>", escape(code));
    }
    format!("<pre class=\"listing\">{html}</pre>")
}

fn judged_values((source, judgement): &(&str, Judgement)) -> Value {
    let (verdict, findings) = (&judgement.verdict, &judgement.findings);
    let places = findings
        .steps
        .iter()
        .filter(|step| !step.suspects.is_empty())
        .map(|step| {
            let is_near = |number: usize| {
                step.suspects
                    .iter()
                    .any(|it| it.place.line.abs_diff(number) <= CONTEXT)
            };
            json!({"step": step.name, "listing": listing(source, findings, is_near)})
        });
    let all_compile = verdict
        .steps
        .iter()
        .all(|step| step.status != Status::CompileError);
    json!({
        "is_error_free_of_charge": verdict.status == Status::CompileError && all_compile,
        "verdict": pages::verdict(verdict, findings),
        "places": places.collect::<Value>(),
        "listing": listing(source, findings, |_| true),
        // The figures are the student's own, and one that cannot be drawn is no grader error.
        "pictures": without_panic(|| pages::pictures(&judgement.pictures)).ok(),
    })
}

impl Feedback<'_> {
    fn marks_on(&self, part: &str) -> Value {
        let marks = self
            .grade
            .marks
            .iter()
            .filter(|mark| mark.item.part() == part);
        marks.map(Mark::sentence).collect()
    }

    /// What bears on this student's total, apart from the marks.
    fn notes_on_total(&self) -> Vec<String> {
        let mut notes = self.grade.delays();
        match self.grade.is_from_platform {
            true => notes.push(FROM_PLATFORM.into()),
            false => notes.extend(
                self.case
                    .student
                    .is_subject_to_late_policy()
                    .then(|| MAY_BE_DEDUCTED.into()),
            ),
        }
        notes
    }

    pub fn page(&self, is_draft: bool) -> Result<String> {
        let Self {
            settings, grade, ..
        } = self;
        let lessons = settings
            .tasks
            .iter()
            .zip(&grade.lessons)
            .zip(&self.judged)
            .map(|((task, grade), judged)| {
                json!({
                    "id": grade.id,
                    "name": format!("{:02} {}", task.lesson.number(), task.lesson.title),
                    "points": grade.points,
                    "max": grade.max,
                    "badge": lesson_badge(grade),
                    "marks": self.marks_on(&grade.id),
                    "file": grade.file,
                    "steps": grade.steps,
                    "judged": judged.as_ref().map(judged_values),
                    "explanation": explanation(grade),
                })
            });
        let questions = settings
            .questions
            .iter()
            .zip(&grade.questions)
            .map(|(question, grade)| {
                let otherwise = match grade.status {
                    Written::NoAnswer => ["todo", "no answer"],
                    Written::Marked if grade.points.is_some() => ["failed", "no points"],
                    _ => ["blocked", "not marked yet"],
                };
                json!({
                    "id": grade.id,
                    "name": format!("Question {}", grade.id),
                    "points": grade.points,
                    "max": grade.max,
                    "badge": badge(grade.points, grade.max, otherwise),
                    "marks": self.marks_on(&grade.id),
                    "text": question.text,
                    "answer": self.case.written.answers.get(&grade.id).map(|it| &it.text),
                })
            });
        let notes = [self.notes_on_total(), grade.notes.clone()].concat();
        let values = json!({
            "title": settings.title,
            "is_draft": is_draft,
            "who": grade.who(),
            "group": grade.group,
            "total": {"points": grade.total, "max": grade.max, "marks": self.marks_on("total")},
            "notes": notes,
            "lessons": lessons.collect::<Value>(),
            "questions": questions.collect::<Value>(),
        });
        page(
            "feedback.html",
            &format!("{}: {}", settings.title, grade.who()),
            &values,
        )
    }

    /// What a whole group gets has nothing of one member's: no points and no marks.
    pub fn commented_code(&self, is_shared: bool) -> String {
        let comment = |text: &str| -> String {
            printable(text)
                .lines()
                .map(|line| format!("// {line}").trim_end().to_string() + "\n")
                .collect()
        };
        let (own, mut text) = (
            self.grade,
            comment(&format!("Feedback on {}", line(&self.settings.title))),
        );
        if !is_shared {
            text += &comment(&format!("{}: {}", own.who(), out_of(own.total, own.max)));
            let questions = own
                .questions
                .iter()
                .map(|it| format!("{}: {}", it.id, out_of(it.points, it.max)));
            let lines = questions
                .chain(own.marks.iter().map(Mark::sentence))
                .chain(self.notes_on_total());
            text.extend(lines.map(|line| comment(&line)));
        }
        text.extend(own.notes.iter().map(|note| comment(&line(note))));
        for (grade, judged) in own.lessons.iter().zip(&self.judged) {
            let points = if is_shared {
                grade.status.words().into()
            } else {
                out_of(grade.points, grade.max)
            };
            text += &format!(
                "\n{}",
                comment(&format!("==== {}: {points} ====", grade.id))
            );
            let Some((source, judgement)) = judged else {
                text += &comment(&explanation(grade));
                continue;
            };
            for (i, step) in grade.steps.iter().enumerate() {
                text += &comment(&format!(
                    "{}: {}",
                    step.name,
                    Outcome::of(step.status).words()
                ));
                text += &comment(&step_report(judgement, i));
            }
            for (number, code) in (1..).zip(printable(source).lines()) {
                text += &format!("{code}\n");
                text.extend(
                    suspects_on(&judgement.findings, number)
                        .map(|it| comment(&format!("^^^ Line {number}: {}", it.question))),
                );
            }
        }
        text
    }
}
