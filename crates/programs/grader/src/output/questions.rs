//! For each written question, a page of all answers and a blank marks file.

use anyhow::Result;
use serde_json::json;

use super::{
    folder::Folder,
    templates::{link, page},
};
use crate::{
    base::{
        table::Table,
        text::{counted, some_of},
    },
    class::Class,
    score::{Gradebook, Written},
};

pub fn blank_marks_name(question: &str) -> String {
    format!("questions/{question}.csv")
}

/// The marks file has a row for each answer that waits for its mark.
pub fn stage_questions(folder: &Folder, book: &Gradebook, class: &Class) -> Result<()> {
    for (place, question) in class.facts.settings.questions.iter().enumerate() {
        let (id, max, mut answers) = (&question.id, question.points.to_string(), Vec::new());
        let mut rows = vec![["student", "name", "item", "max", "points", "comment"]];
        for (student, case) in book.students.iter().zip(&class.cases) {
            answers.push(json!({
                "student": link(student),
                "grade": student.questions[place],
                "answer": case.written.answers.get(id),
                "documents": some_of(&case.written.documents),
            }));
            if student.questions[place].status == Written::Unmarked {
                rows.push([&student.student, &student.name, id, &max, "", ""]);
            }
        }
        let waiting = counted(rows.len() - 1, "answer");
        let values = json!({"question": question, "waiting": waiting, "answers": answers});
        let html = page("question.html", &format!("{}: {id}", book.title), values)?;
        folder.stage(&format!("questions/{id}.html"), html)?;
        let blank = Table::of(rows.into_iter().map(|row| row.map(Into::into).into()));
        folder.stage(&blank_marks_name(id), blank.bytes()?)?;
    }
    Ok(())
}
