//! The gradebook as CSV: ours, and Canvas's import file.

use course::Lesson;

use crate::{
    grades::{Gradebook, score},
    text::{cell, csv_row},
};

fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let cells: Vec<String> = cells.into_iter().map(|text| cell(text.as_ref())).collect();
    csv_row(&cells, b',')
}

impl Gradebook {
    pub fn csv(&self, lessons: &[&Lesson]) -> Vec<u8> {
        let ids = lessons.iter().map(|lesson| lesson.id.as_str());
        let mut csv = row(["student", "name", "total", "max"]
            .into_iter()
            .chain(ids)
            .chain(["notes"]));
        for grade in &self.students {
            let start = [
                grade.student.clone(),
                grade.name.clone(),
                score(grade.total),
                grade.max.to_string(),
            ];
            let scores = grade.lessons.iter().map(|lesson| score(lesson.points));
            csv.extend(row(start
                .into_iter()
                .chain(scores)
                .chain([grade.remarks()])));
        }
        csv
    }

    pub fn canvas_csv(&self) -> Vec<u8> {
        let mut csv = row(["Student", "ID", "Section", &self.title]);
        csv.extend(row(["Points Possible", "", "", &self.max.to_string()]));
        for grade in &self.students {
            csv.extend(row([&grade.name, &grade.student, "", &score(grade.total)]));
        }
        csv
    }
}
