//! The gradebook as `grades.csv`, and in a line.

use anyhow::Result;

use crate::{
    grades::{Gradebook, score},
    points::Points,
    settings::Settings,
    table::Table,
    text::counted,
};

impl Gradebook {
    pub fn csv(&self, settings: &Settings) -> Result<Vec<u8>> {
        let lessons = settings.tasks.iter().map(|task| &*task.lesson.id);
        let questions = settings.questions.iter().map(|question| &*question.id);
        let headings = ["student", "name", "total", "max"]
            .into_iter()
            .chain(lessons)
            .chain(questions);
        let rows = self.students.iter().map(|grade| {
            let mut row = vec![
                grade.student.clone(),
                grade.name.clone(),
                score(grade.total),
                grade.max.to_string(),
            ];
            row.extend(grade.lessons.iter().map(|lesson| score(lesson.points)));
            row.extend(
                grade
                    .questions
                    .iter()
                    .map(|question| score(question.points)),
            );
            row.push(grade.remarks());
            row
        });
        let headings = headings.chain(["notes"]).map(Into::into).collect();
        Table::of([headings].into_iter().chain(rows)).bytes()
    }

    /// Of those who handed something in.
    pub fn totals(&self) -> Vec<Points> {
        let graded = self.students.iter().filter(|grade| grade.has_grounds());
        graded.filter_map(|grade| grade.total).collect()
    }

    /// Such as `8 students: mean 27.5, median 30, out of 40`.
    pub fn summary(&self) -> String {
        let (students, mut totals) = (counted(self.students.len(), "student"), self.totals());
        totals.sort();
        let count = totals.len();
        if count == 0 {
            return format!("{students}, none with a score");
        }
        let some = if count < self.students.len() {
            format!(", {count} with work and a score")
        } else {
            String::new()
        };
        let mean = totals.iter().copied().sum::<Points>().number() / count as f64;
        let median = (totals[(count - 1) / 2].number() + totals[count / 2].number()) / 2.0;
        format!(
            "{students}{some}: mean {mean:.1}, median {median:.1}, out of {}",
            self.max
        )
    }
}
