//! The instructor's page on the whole class.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use anyhow::Result;
use checker::Status;
use figure::{Figure, Role, Series};
use serde_json::{Value, json};

use super::{
    gradebook::{concerns, summary, totals},
    templates::{link, page},
};
use crate::{
    base::text::counted,
    class::Concern,
    record::{Change, Settings},
    score::{Gradebook, StepGrade, StudentGrade},
};

const BANDS: usize = 10;

pub struct ClassPage<'a> {
    pub book: &'a Gradebook,
    pub settings: &'a Settings<'a>,
    pub holds: &'a [String],
    pub changes: &'a BTreeMap<String, Change>,
    pub likenesses: &'a [(Vec<usize>, String)],
}

fn item(grade: &StudentGrade, text: &str) -> Value {
    json!({"students": [link(grade)], "text": text})
}

impl ClassPage<'_> {
    pub fn html(&self) -> Result<String> {
        let (book, title) = (self.book, format!("{}: the class", self.book.title));
        let listed = |(concern, flagged): (Concern, Vec<(&StudentGrade, &str)>)| {
            let items: Value = flagged
                .into_iter()
                .map(|(grade, text)| item(grade, text))
                .collect();
            json!({"heading": concern.heading(), "items": items})
        };
        let mut concerns = concerns(book);
        let conflicts = concerns.remove(&Concern::Conflict).unwrap_or_default();
        let changes = book
            .students
            .iter()
            .filter_map(|grade| Some((grade, self.changes.get(&grade.student)?)));
        let change = |(grade, change): (&StudentGrade, &Change)| item(grade, &change.sentence());
        let likeness = |(students, text): &(Vec<usize>, String)| json!({"students": students.iter().map(|&i| link(&book.students[i])).collect::<Value>(), "text": text});
        let numbers = self
            .settings
            .tasks
            .iter()
            .map(|task| format!("{:02}", task.lesson.number()));
        let row = |grade: &StudentGrade| {
            let parts: Vec<_> = grade.parts().map(|it| it.1).collect();
            json!({"student": link(grade), "group": grade.group, "total": grade.total, "parts": parts, "remarks": grade.remarks()})
        };
        let values = json!({
            "title": title,
            "script": include_str!("../../assets/class.js"),
            "summary": summary(book),
            "conflicts": listed((Concern::Conflict, conflicts)),
            "holds": self.holds,
            "notices": book.notices,
            "falls": changes.clone().filter(|it| it.1.is_fall()).map(change).collect::<Value>(),
            "concerns": concerns.into_iter().map(listed).collect::<Value>(),
            "equal_work": self.likenesses.iter().map(likeness).collect::<Value>(),
            "questions": self.settings.questions,
            "part_headings": numbers.chain(self.settings.questions.iter().map(|it| it.id.clone())).collect::<Value>(),
            "rows": book.students.iter().map(row).collect::<Value>(),
            "distribution": distribution(book)?,
            "hardest": hardest_steps(book),
            "mistakes": common_mistakes(book),
            "changes": changes.map(change).collect::<Value>(),
        });
        page("class.html", &title, &values)
    }
}

fn distribution(book: &Gradebook) -> Result<String> {
    let mut counts = [0.0; BANDS];
    for total in totals(book) {
        counts[total.band_of(book.max, BANDS)] += 1.0;
    }
    let starts: Vec<String> = (0..BANDS).map(|i| (10 * i).to_string()).collect();
    let figure = Figure::new("Students by score")
        .x_label("per cent of the points, at least")
        .y_label("students")
        .x_names(&starts)
        // Below five, the ticks would count fractions of a student.
        .y_range(0.0, counts.into_iter().fold(5.0, f64::max) * 1.05)
        .with(Series::bars(Role::named("students"), &counts).label(""));
    let band = |i: usize| {
        format!(
            "{}–{}%: {}",
            10 * i,
            if i + 1 == BANDS { 100 } else { 10 * i + 9 },
            counts[i]
        )
    };
    let description: Vec<String> = (0..BANDS).map(band).collect();
    Ok(pages::image(
        &figure.to_small_svg(&[])?,
        &description.join(", "),
    ))
}

/// Every step that was run in a lesson that its student began, with the student and the lesson's id.
fn steps(book: &Gradebook) -> impl Iterator<Item = (&StudentGrade, &str, &StepGrade)> {
    let lessons = book
        .students
        .iter()
        .flat_map(|grade| grade.lessons.iter().map(move |lesson| (grade, lesson)));
    let begun = lessons.filter(|(_, lesson)| lesson.has_work);
    let steps = begun.flat_map(|(grade, lesson)| {
        lesson
            .steps
            .iter()
            .map(move |step| (grade, &*lesson.id, step))
    });
    steps.filter(|(.., step)| ![Status::CompileError, Status::Blocked].contains(&step.status))
}

fn hardest_steps(book: &Gradebook) -> Value {
    let mut counts: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for (_, lesson, step) in steps(book) {
        let (failed, ran) = counts.entry((lesson, &step.name)).or_default();
        *failed += usize::from(step.status != Status::Passed);
        *ran += 1;
    }
    let mut counts: Vec<_> = counts
        .into_iter()
        .filter(|(_, (failed, _))| *failed > 0)
        .collect();
    counts.sort_by(|(_, a), (_, b)| (b.0 * a.1).cmp(&(a.0 * b.1)));
    let row = |((lesson, name), (failed, ran))| {
        let percent = (100.0 * failed as f64 / ran as f64).round();
        json!({"lesson": lesson, "name": name, "failed": failed, "ran": ran, "percent": percent})
    };
    counts.into_iter().map(row).collect()
}

/// The named mistakes, and any other wrong result that several students share. Everyone's steps get
/// the same public inputs, so the same slip gives the same diagnosis.
fn common_mistakes(book: &Gradebook) -> Value {
    let mut mistakes: BTreeMap<_, (&StepGrade, Vec<&StudentGrade>)> = BTreeMap::new();
    let is_slip = |step: &StepGrade| {
        step.mistake.is_some() || step.status == Status::Failed && !step.only_public
    };
    for (grade, lesson, step) in steps(book).filter(|it| is_slip(it.2)) {
        let key = (
            lesson,
            &step.name,
            step.mistake.as_ref().unwrap_or(&step.explanation),
        );
        mistakes
            .entry(key)
            .or_insert((step, Vec::new()))
            .1
            .push(grade);
    }
    let authors = |students: &[&StudentGrade]| {
        students
            .iter()
            .map(|it| it.group.as_ref().unwrap_or(&it.student))
            .collect::<BTreeSet<_>>()
            .len()
    };
    let mut mistakes: Vec<_> = mistakes
        .into_iter()
        .filter(|(_, (step, students))| step.mistake.is_some() || authors(students) > 1)
        .collect();
    mistakes.sort_by_key(|(_, (_, students))| Reverse(students.len()));
    let entries = mistakes
        .into_iter()
        .map(|((lesson, ..), (step, students))| {
            json!({
                "name": step.mistake.as_ref().map(|id| id.replace('_', " ")),
                "lesson": lesson,
                "step": step.name,
                "explanation": step.explanation,
                "count": counted(students.len(), "student"),
                "students": students.into_iter().map(link).collect::<Value>(),
            })
        });
    entries.collect()
}
