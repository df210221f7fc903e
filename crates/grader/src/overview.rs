//! The instructor's page on the whole class.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;
use checker::{Status, snapshot};
use course::Lesson;
use figure::{Figure, Role, Series};
use pages::{document, escape};

use crate::{
    feedback::note,
    grades::{Gradebook, StepGrade, StudentGrade, score},
    points::Points,
    text::{counted, line},
};

const BANDS: usize = 10;
const MOST_ROWS: usize = 15;

impl Gradebook {
    fn totals(&self) -> Vec<Points> {
        self.students
            .iter()
            .filter_map(|grade| grade.total)
            .collect()
    }

    /// Such as `8 students: mean 27.5, median 30, out of 40`.
    pub fn summary(&self) -> String {
        let (students, mut totals) = (counted(self.students.len(), "student"), self.totals());
        totals.sort();
        let count = totals.len();
        if count == 0 {
            return format!("{students}, none with a score");
        }
        let mean = totals.iter().copied().sum::<Points>().number() / count as f64;
        let median = (totals[(count - 1) / 2].number() + totals[count / 2].number()) / 2.0;
        format!(
            "{students}: mean {mean:.1}, median {median:.1}, out of {}",
            self.max
        )
    }

    pub fn class_page(&self, lessons: &[&Lesson]) -> Result<String> {
        let notices = self.notices.iter().map(|notice| note(notice));
        let flagged = self.students.iter().filter(|grade| grade.needs_attention());
        let flagged = flagged
            .map(|grade| format!("{}: {}", link(grade, &grade.who()), note(&grade.remarks())));
        let items: String = notices
            .chain(flagged)
            .map(|item| format!("<li>{item}</li>\n"))
            .collect();
        let attention = if items.is_empty() {
            "<p>Nothing.</p>".into()
        } else {
            format!("<ul>{items}</ul>")
        };
        let students = self.students.iter().map(|grade| {
            [
                link(grade, &grade.student),
                escape(&line(&grade.name)),
                score(grade.total),
                note(&grade.remarks()),
            ]
        });
        let sections = [
            ("To look at", attention),
            ("Scores", self.distribution()?),
            ("Hardest steps", self.hardest_steps(lessons)),
            ("Commonest mistakes", self.commonest_mistakes(lessons)),
            (
                "Students",
                table(["Student", "Name", "Total", "Notes"], students),
            ),
        ];
        let sections = sections
            .map(|(heading, body)| format!("<section><h2>{heading}</h2>\n{body}</section>\n"));
        let title = format!("{}: the class", self.title);
        let body = format!(
            "<h1>{}</h1>\n<p>{}.</p>\n{}",
            escape(&title),
            self.summary(),
            sections.concat()
        );
        Ok(document(&title, &body))
    }

    fn distribution(&self) -> Result<String> {
        let mut counts = [0.0; BANDS];
        for total in self.totals() {
            counts[total.part_of(self.max, BANDS)] += 1.0;
        }
        let band = |i| {
            format!(
                "{}–{}",
                10 * i,
                if i + 1 == BANDS { 100 } else { 10 * i + 9 }
            )
        };
        let names: Vec<String> = (0..BANDS).map(band).collect();
        let figure = Figure::new("Students by score")
            .x_label("per cent of the points")
            .y_label("students")
            .x_names(&names)
            // Below five, the ticks would count fractions of a student.
            .y_range(0.0, counts.into_iter().fold(5.0, f64::max) * 1.05)
            .with(Series::bars(Role::named("students"), &counts).label(""));
        let spoken = names
            .iter()
            .zip(counts)
            .map(|(name, count)| format!("{name}%: {count}"));
        let spoken = spoken.collect::<Vec<_>>().join(", ");
        Ok(format!(
            "<span class=\"plot\" role=\"img\" aria-label=\"{spoken}\">{}</span>",
            figure.to_svg()?
        ))
    }

    /// Every step that was run, with the index of its lesson.
    fn steps(&self) -> impl Iterator<Item = (usize, &StepGrade)> {
        let lessons = self
            .students
            .iter()
            .flat_map(|grade| grade.lessons.iter().enumerate());
        let steps = lessons.flat_map(|(i, lesson)| lesson.steps.iter().map(move |step| (i, step)));
        steps.filter(|(_, step)| step.status != Status::CompileError)
    }

    fn hardest_steps(&self, lessons: &[&Lesson]) -> String {
        let mut counts: BTreeMap<_, (usize, usize)> = BTreeMap::new();
        for (lesson, step) in self
            .steps()
            .filter(|(_, step)| step.status != Status::Blocked)
        {
            let (failed, ran) = counts.entry((lesson, &step.name)).or_default();
            (*failed, *ran) = (
                *failed + usize::from(step.status != Status::Passed),
                *ran + 1,
            );
        }
        let mut counts: Vec<_> = counts
            .into_iter()
            .filter(|(_, (failed, _))| *failed > 0)
            .collect();
        counts.sort_by(|(_, a), (_, b)| (b.0 * a.1).cmp(&(a.0 * b.1)));
        let rows = counts
            .into_iter()
            .take(MOST_ROWS)
            .map(|((lesson, step), (failed, ran))| {
                let share = 100.0 * failed as f64 / ran as f64;
                [
                    lessons[lesson].id.clone(),
                    format!("<code>{step}</code>"),
                    format!("{failed} of {ran} ({share:.0}%)"),
                ]
            });
        "<p class=\"faint\">Among the students whose file compiled, and who were not blocked by another step.</p>".to_string()
            + &table(["Lesson", "Step", "Did not pass"], rows)
    }

    fn commonest_mistakes(&self, lessons: &[&Lesson]) -> String {
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for (lesson, step) in self.steps() {
            if let Some(mistake) = &step.mistake {
                *counts.entry((lesson, &step.name, mistake)).or_default() += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(*count));
        let rows = counts
            .into_iter()
            .take(MOST_ROWS)
            .map(|((lesson, step, id), count)| {
                let mut known = snapshot::fingerprints(lessons[lesson])
                    .into_iter()
                    .flatten();
                let told = known.find(|known| known.id == *id && known.step == *step);
                [
                    count.to_string(),
                    format!("{} <code>{step}</code>", lessons[lesson].id),
                    format!(
                        "<strong>{}</strong><br>{}",
                        id.replace('_', " "),
                        told.map(|told| note(&told.message)).unwrap_or_default()
                    ),
                ]
            });
        table(["Students", "Step", "Mistake"], rows)
    }
}

fn link(grade: &StudentGrade, text: &str) -> String {
    format!(
        "<a href=\"{}\"><bdi>{}</bdi></a>",
        escape(&grade.feedback),
        escape(&line(text))
    )
}

/// The cells are HTML.
fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows
        .map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>")))
        .collect();
    match rows.is_empty() {
        true => "<p>None.</p>".into(),
        false => format!(
            "<table><tr><th>{}</th></tr>\n{rows}</table>",
            headings.join("</th><th>")
        ),
    }
}
