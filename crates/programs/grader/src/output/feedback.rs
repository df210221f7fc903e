//! What one student gets back: a page, or the same as comments in their code.

use anyhow::Result;
use checker::Status;
use explain::{Advice, Findings, StepFindings, Suspect};
use pages::escape;
use plumbing::text::printable;
use serde_json::{Value, json};

use super::templates::page;
use crate::{
    base::{points::Points, text::line},
    class::{Case, Mark},
    judge::{Judgement, without_panic},
    record::Settings,
    score::{LessonGrade, Outcome, StudentGrade},
};

/// The lines that are shown on each side of a suspect one.
const CONTEXT: usize = 4;
const FROM_PLATFORM: &str =
    "This total was entered in the gradebook, so it may differ from the sum of the points below.";
const MAY_BE_DEDUCTED: &str =
    "If late work loses points in the gradebook, that is not included here.";
const NOT_A_ZERO: &str =
    "The grader failed on this lesson, so it has no score yet. That is not a zero.";

pub struct Feedback<'a> {
    pub settings: &'a Settings<'a>,
    pub case: &'a Case<'a>,
    pub grade: &'a StudentGrade,
    /// For each lesson, the student's code and its judgement, if it has one.
    pub judged: Vec<Option<(&'a str, Judgement)>>,
}

/// Why a lesson has no verdict. A grader error's cause is the instructor's business.
pub fn explanation(
    LessonGrade {
        id, status, reason, ..
    }: &LessonGrade,
) -> String {
    match (status, reason) {
        (Outcome::GraderError, _) => NOT_A_ZERO.into(),
        (_, Some(reason)) => format!("It could not be read: {reason}."),
        (_, None) => format!("No file named `{id}.rs`, or with its steps, was handed in."),
    }
}

/// A step's diagnosis and its suspect lines, as text. Empty if it passed.
pub fn step_report(judgement: &Judgement, i: usize) -> String {
    let (verdict, findings) = (&judgement.verdict, &judgement.findings);
    let (step, mut statuses) = (&verdict.steps[i], verdict.steps.iter().map(|it| it.status));
    let mut parts = vec![step.message()];
    if statuses.position(|status| status == Status::CompileError) == Some(i) {
        let errors = findings.compile_errors(verdict).into_iter();
        parts.extend(errors.map(|(error, advice)| format!("{error}\n{advice}")));
    }
    let advice = findings
        .advice_on(&step.name)
        .filter(|it| !it.is_for_compile_error);
    parts.extend(advice.map(Advice::text));
    let found = findings.of(&step.name).into_iter();
    for (sentence, suspect) in found.flat_map(StepFindings::pointers) {
        let (line, code) = (suspect.place.line, suspect.place.code.trim());
        parts.push(format!(
            "{sentence}\n  {line} | {code}\n{}",
            suspect.question
        ));
    }
    parts.push(step.output.clone());
    printable(parts.join("\n\n").trim())
}

/// A sentence on a lesson that did not pass, with its mistakes if they are known.
pub fn in_brief(lesson: &LessonGrade) -> Option<String> {
    let mut text = format!("{}, {}: ", lesson.id, out_of(lesson.points, lesson.max));
    text += &match lesson.steps.is_empty() {
        true => explanation(lesson),
        false => lesson.remark() + ".",
    };
    for step in lesson.steps.iter().filter(|it| it.judged.mistake.is_some()) {
        text += &format!(" {}: {}", step.name, step.judged.explanation);
    }
    (lesson.status != Outcome::Passed).then_some(text)
}

fn out_of(points: Option<Points>, max: Points) -> String {
    points.map_or("no score yet".into(), |points| format!("{points} of {max}"))
}

fn suspects_on(findings: &Findings, line: usize) -> impl Iterator<Item = &Suspect> {
    let suspects = findings.steps.iter().flat_map(|step| &step.suspects);
    suspects.filter(move |suspect| suspect.place.line == line)
}

/// The lines of `source` that are near one of `places`, or all if there are none. It is not in a
/// template, which would take much longer for each line.
fn listing(source: &str, findings: &Findings, places: &[Suspect]) -> String {
    let mut html = String::new();
    for (number, code) in (1..).zip(printable(source).lines()) {
        let is_near = |it: &Suspect| it.place.line.abs_diff(number) <= CONTEXT;
        let suspect = suspects_on(findings, number).next();
        let tag = suspect.map_or("span", |_| "mark");
        if places.is_empty() || places.iter().any(is_near) {
            html += &format!("<{tag} data-line=\"{number}\">{}\n</{tag}>", escape(code));
        }
    }
    format!("<pre class=\"listing\">{html}</pre>")
}

fn judged_values((source, judgement): &(&str, Judgement)) -> Value {
    let findings = &judgement.findings;
    let located = findings.steps.iter().filter(|it| !it.suspects.is_empty());
    let places = located.map(|step| json!([step.name, listing(source, findings, &step.suspects)]));
    json!({
        "verdict": pages::verdict(&judgement.verdict, findings),
        "places": places.collect::<Value>(),
        "listing": listing(source, findings, &[]),
        // The figures are the student's own, and one that cannot be drawn is no grader error.
        "pictures": without_panic(|| pages::pictures(&judgement.pictures)).ok(),
    })
}

impl Feedback<'_> {
    /// What bears on this student's total, apart from the marks.
    fn notes_on_total(&self) -> Vec<String> {
        let (mut notes, student) = (self.grade.delays(), &self.case.student);
        match self.grade.is_from_platform {
            true => notes.push(FROM_PLATFORM.into()),
            false if student.is_under_late_policy() => notes.push(MAY_BE_DEDUCTED.into()),
            false => {}
        }
        notes
    }

    pub fn page(&self, is_draft: bool) -> Result<String> {
        let (settings, grade, mut lessons) = (self.settings, self.grade, Vec::new());
        for (i, lesson) in settings.lessons().into_iter().enumerate() {
            lessons.push(json!({
                "name": format!("{:02} {}", lesson.number(), lesson.title),
                "outcome": grade.lessons[i].status.words(),
                "has_free_error": grade.lessons[i].has_free_error(),
                "judged": self.judged[i].as_ref().map(judged_values),
                "explanation": explanation(&grade.lessons[i]),
            }));
        }
        let mark = |mark: &Mark| json!([mark.item.part(), mark.sentence()]);
        let mut values = json!({
            "title": settings.title,
            "is_draft": is_draft,
            "grade": grade,
            "who": grade.who,
            "marks": grade.marks.iter().map(mark).collect::<Value>(),
            "notes_on_total": self.notes_on_total(),
            "questions": settings.questions,
            "answers": self.case.written.answers,
        });
        values["lessons"] = lessons.into();
        let title = format!("{}: {}", settings.title, grade.who);
        page("feedback.html", &title, values)
    }

    /// What a whole group gets has nothing of one member's: no points and no marks.
    pub fn commented_code(&self, is_shared: bool) -> String {
        let comment = |text: &str| -> String {
            let commented = |line| format!("// {line}").trim_end().to_string() + "\n";
            printable(text).lines().map(commented).collect()
        };
        let (own, title) = (self.grade, line(&self.settings.title));
        let mut top = vec![format!("Feedback on {title}")];
        if !is_shared {
            top.push(format!("{}: {}", own.who, out_of(own.total, own.max)));
            for it in &own.questions {
                top.push(format!("{}: {}", it.id, out_of(it.points, it.max)));
            }
            top.extend(own.marks.iter().map(Mark::sentence));
            top.extend(self.notes_on_total());
        }
        top.extend(own.notes.iter().map(|note| line(note)));
        let mut text = comment(&top.join("\n"));
        for (grade, judged) in own.lessons.iter().zip(&self.judged) {
            let points = (!is_shared).then(|| out_of(grade.points, grade.max));
            let result = points.as_deref().unwrap_or(grade.status.words());
            text += &format!("\n// ==== {}: {result} ====\n", grade.id);
            let Some((source, judgement)) = judged else {
                text += &comment(&explanation(grade));
                continue;
            };
            for (i, step) in judgement.verdict.steps.iter().enumerate() {
                let (name, outcome) = (&step.name, Outcome::of(step.status).words());
                text += &comment(&format!("{name}: {outcome}\n{}", step_report(judgement, i)));
            }
            for (number, code) in (1..).zip(printable(source).lines()) {
                text += &format!("{code}\n");
                for suspect in suspects_on(&judgement.findings, number) {
                    text += &comment(&format!("^^^ Line {number}: {}", suspect.question));
                }
            }
        }
        text
    }
}
