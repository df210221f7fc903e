//! The gradebook as `grades.csv`, and in summary.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::{
    base::{points::Points, table::Table, text::counted},
    class::Concern,
    record::Settings,
    score::{Gradebook, StudentGrade},
};

pub fn csv(book: &Gradebook, settings: &Settings) -> Result<Vec<u8>> {
    let mut headings = Vec::from(["student", "name", "total", "max"].map(String::from));
    headings.extend(settings.tasks.iter().map(|task| task.lesson.id.clone()));
    headings.extend(settings.questions.iter().map(|it| it.id.clone()));
    headings.push("notes".into());
    let number = |points: Option<Points>| points.map(|it| it.to_string()).unwrap_or_default();
    let rows = book.students.iter().map(|grade| {
        let mut row = vec![grade.student.clone(), grade.name.clone()];
        row.extend([grade.total, Some(grade.max)].map(number));
        row.extend(grade.parts().map(|it| number(it.1)));
        row.push(grade.remarks());
        row
    });
    Table::of([headings].into_iter().chain(rows)).bytes()
}

/// Of those who handed something in, from the lowest.
pub fn totals(book: &Gradebook) -> Vec<Points> {
    let graded = book.students.iter().filter(|grade| grade.has_grounds());
    let mut totals: Vec<_> = graded.filter_map(|grade| grade.total).collect();
    totals.sort();
    totals
}

/// Such as `8 students: mean 27.5, median 30.0, out of 40`.
pub fn summary(book: &Gradebook) -> String {
    let (students, totals) = (counted(book.students.len(), "student"), totals(book));
    let count = totals.len();
    let some = match count {
        0 => return format!("{students}, none with a score"),
        _ if count < book.students.len() => format!(", {count} with work and a score"),
        _ => String::new(),
    };
    let mean = totals.iter().copied().sum::<Points>().number() / count as f64;
    let median = (totals[(count - 1) / 2].number() + totals[count / 2].number()) / 2.0;
    format!(
        "{students}{some}: mean {mean:.1}, median {median:.1}, out of {}",
        book.max
    )
}

/// Each concern's students, with what there is to say of them.
pub fn concerns(book: &Gradebook) -> BTreeMap<Concern, Vec<(&StudentGrade, &str)>> {
    let mut concerns: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for grade in &book.students {
        for flag in &grade.flags {
            concerns
                .entry(flag.concern)
                .or_default()
                .push((grade, &*flag.text));
        }
    }
    concerns
}
