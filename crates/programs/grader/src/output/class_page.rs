//! The instructor's page on the whole class.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use anyhow::Result;
use checker::Status;
use explain::Advice;
use figure::{Figure, Role, Series};
use serde_json::{Value, json};

use super::{
    gradebook::{concerns, summary, totals},
    templates::{link, page},
};
use crate::{
    base::text::counted,
    class::Class,
    record::Change,
    score::{Gradebook, StepGrade, StudentGrade},
};

const BANDS: usize = 10;

/// `new_changes` are this run's, and `likenesses` have the places of their students in the class.
/// Each piece of `advice` comes with its student and its lesson's id.
pub fn class_page(
    book: &Gradebook,
    class: &Class,
    new_changes: &BTreeMap<String, Change>,
    likenesses: &[(Vec<usize>, String)],
    advice: &[(&StudentGrade, &str, Advice)],
) -> Result<String> {
    let item = |grade, text: &str| json!({"students": [link(grade)], "text": text});
    let mut listed = Vec::new();
    for (concern, flagged) in concerns(book) {
        let items: Value = flagged.into_iter().map(|it| item(it.0, it.1)).collect();
        listed.push((concern, concern.heading(), items));
    }
    let (mut rows, mut changes, mut falls) = (Vec::new(), Vec::new(), Vec::new());
    for grade in &book.students {
        let parts: Vec<_> = grade.parts().map(|it| it.1).collect();
        rows.push((
            link(grade),
            &grade.group,
            grade.total,
            parts,
            grade.remarks(),
        ));
        let (id, earlier) = (&grade.student, &class.facts.memory.changes);
        if let Some(change) = new_changes.get(id).or(earlier.get(id)) {
            changes.push(item(grade, &change.sentence()));
            falls.extend(change.is_fall().then(|| item(grade, &change.sentence())));
        }
    }
    let likeness = |(students, text): &(Vec<usize>, String)| {
        let students = students.iter().map(|&i| link(&book.students[i]));
        json!({"students": students.collect::<Value>(), "text": text})
    };
    let settings = class.facts.settings;
    let values = json!({
        "summary": summary(book),
        "holds": class.holds,
        "notices": book.notices,
        "falls": falls,
        "concerns": listed,
        "equal_work": likenesses.iter().map(likeness).collect::<Value>(),
        "lessons": settings.tasks.iter().map(|it| &*it.lesson.id).collect::<Value>(),
        "questions": settings.questions,
        "rows": rows,
        "distribution": distribution(book)?,
        "hardest": hardest_steps(book),
        "mistakes": common_mistakes(book),
        "advice": common_advice(advice),
        "changes": changes,
        "script": include_str!("../../assets/class.js"),
    });
    page("class.html", &format!("{}: the class", book.title), values)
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
    let end = |i: usize| 10 * i + 9 + usize::from(i + 1 == BANDS);
    let band = |i: usize| format!("{}–{}%: {}", starts[i], end(i), counts[i]);
    let description = (0..BANDS).map(band).collect::<Vec<_>>().join(", ");
    Ok(pages::image(&figure.to_small_svg(&[])?, &description))
}

/// Every step that was run in a lesson that its student began, with the student and the lesson's id.
fn steps(book: &Gradebook) -> Vec<(&StudentGrade, &str, &StepGrade)> {
    let mut steps = Vec::new();
    for grade in &book.students {
        for lesson in grade.lessons.iter().filter(|lesson| lesson.has_work) {
            steps.extend(lesson.steps.iter().map(|step| (grade, &*lesson.id, step)));
        }
    }
    steps.retain(|it| ![Status::CompileError, Status::Blocked].contains(&it.2.judged.status));
    steps
}

/// Each step by its lesson and name, with how many failed it and how many ran it.
fn hardest_steps(book: &Gradebook) -> Value {
    let mut counts: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for (_, lesson, step) in steps(book) {
        let (failed, ran) = counts.entry((lesson, &*step.name)).or_default();
        *failed += usize::from(step.judged.status != Status::Passed);
        *ran += 1;
    }
    counts.retain(|_, (failed, _)| *failed > 0);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by(|(_, a), (_, b)| (b.0 * a.1).cmp(&(a.0 * b.1)));
    json!(counts)
}

/// The named mistakes, and any other wrong result that several students share. Everyone's steps get
/// the same public inputs, so the same slip gives the same diagnosis.
fn common_mistakes(book: &Gradebook) -> Vec<Value> {
    let mut mistakes: BTreeMap<_, (&str, Vec<&StudentGrade>)> = BTreeMap::new();
    for (grade, lesson, StepGrade { name, judged, .. }) in steps(book) {
        let is_slip = judged.status == Status::Failed && !judged.only_public;
        if judged.mistake.is_some() || is_slip {
            let key = (
                lesson,
                name,
                judged.mistake.as_ref().ok_or(&judged.explanation),
            );
            let (explanation, students) = mistakes.entry(key).or_default();
            *explanation = &judged.explanation;
            students.push(grade);
        }
    }
    mistakes.retain(|(.., name), (_, students)| {
        let authors = students
            .iter()
            .map(|it| it.group.as_ref().unwrap_or(&it.student));
        name.is_ok() || authors.collect::<BTreeSet<_>>().len() > 1
    });
    let (mut mistakes, mut entries) = (Vec::from_iter(mistakes), Vec::new());
    mistakes.sort_by_key(|(_, (_, students))| Reverse(students.len()));
    for ((lesson, step, name), (explanation, students)) in mistakes {
        entries.push(json!({
            "name": name.ok(),
            "lesson": lesson,
            "step": step,
            "explanation": explanation,
            "count": counted(students.len(), "student"),
            "students": students.into_iter().map(link).collect::<Value>(),
        }));
    }
    entries
}

/// Each rule or idea that students were reminded of, with the steps and the students.
fn common_advice(advice: &[(&StudentGrade, &str, Advice)]) -> Vec<Value> {
    let mut by_rule: BTreeMap<_, (BTreeSet<_>, BTreeMap<_, _>)> = BTreeMap::new();
    for (grade, lesson, one) in advice {
        for rule in &one.rules {
            let (steps, students) = by_rule.entry(rule).or_default();
            steps.extend(one.steps.iter().map(|step| (lesson, step)));
            students.insert(&grade.student, link(grade));
        }
    }
    let mut rules = Vec::from_iter(by_rule);
    rules.sort_by_key(|(_, (_, students))| Reverse(students.len()));
    let mut entries = Vec::new();
    for (rule, (steps, students)) in rules {
        entries.push(json!({
            "rule": rule,
            "steps": steps,
            "count": counted(students.len(), "student"),
            "students": students.into_values().collect::<Value>(),
        }));
    }
    entries
}
