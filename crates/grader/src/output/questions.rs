//! For each written question, a page of all answers and a blank marks file.

use anyhow::Result;
use serde_json::json;

use super::templates::{link, page};
use crate::{
    base::{
        table::Table,
        text::{counted, some_of},
    },
    class::Class,
    record::Question,
    score::{Gradebook, Written},
};

pub fn blank_marks_name(question: &Question) -> String {
    format!("questions/{}.csv", question.id)
}

/// The page and the marks file of the question at this place. The file has a row for each answer
/// that waits for its mark.
pub fn page_and_blank_marks(
    book: &Gradebook,
    class: &Class,
    place: usize,
    question: &Question,
) -> Result<(String, Vec<u8>)> {
    let (mut answers, mut silent, max) = (Vec::new(), Vec::new(), question.points.to_string());
    let mut rows = vec![["student", "name", "item", "max", "points", "comment"]];
    for (student, case) in book.students.iter().zip(&class.cases) {
        let (grade, answer) = (
            &student.questions[place],
            case.written.answers.get(&question.id),
        );
        match grade.status {
            Written::NoAnswer => silent.push(link(student)),
            _ => answers.push(json!({
                "student": link(student),
                "is_marked": grade.status == Written::Marked,
                "points": grade.points,
                "max": grade.max,
                "text": answer.map(|it| &it.text),
                "late_version": answer.map(|it| &it.late_version),
                "documents": some_of(&case.written.documents),
            })),
        }
        if grade.status == Written::Unmarked {
            rows.push([&student.student, &student.name, &question.id, &max, "", ""]);
        }
    }
    let (title, waiting) = (
        format!("{}: {}", book.title, question.id),
        counted(rows.len() - 1, "answer"),
    );
    let values = json!({"title": title, "question": question, "waiting": waiting, "answers": answers, "silent": silent});
    let blank = Table::of(rows.into_iter().map(|row| row.map(Into::into).into()));
    Ok((page("question.html", &title, &values)?, blank.bytes()?))
}
