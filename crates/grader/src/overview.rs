//! The instructor's page on the whole class.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;
use checker::Status;
use figure::{Figure, Role, Series};
use pages::escape;

use crate::{
    copies::Likeness,
    grades::{Concern, Gradebook, StepGrade, StudentGrade, score},
    history::{Change, History},
    html::{document, link, list, note},
    questions::Question,
    text::{counted, line},
};

const BANDS: usize = 10;
/// A longer list starts folded.
const MOST_UNFOLDED: usize = 8;

impl Gradebook {
    /// Each concern's students, with what there is to say of them.
    pub fn concerns(&self) -> BTreeMap<Concern, Vec<(&StudentGrade, &str)>> {
        let mut concerns: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for grade in &self.students {
            for flag in &grade.flags {
                concerns
                    .entry(flag.concern)
                    .or_default()
                    .push((grade, &*flag.text));
            }
        }
        concerns
    }

    pub fn class_page(
        &self,
        questions: &[Question],
        history: &History,
        likenesses: &[Likeness],
    ) -> Result<String> {
        let question = |question: &Question| {
            format!(
                "<a href=\"questions/{0}.html\">{0}</a>: {1}",
                question.id,
                escape(&line(&question.text))
            )
        };
        let sections = [
            ("To look at", self.attention(history, likenesses)),
            ("Written questions", list(questions.iter().map(question))),
            ("Students", self.student_table()),
            ("Scores", self.distribution()?),
            ("Hardest steps", self.hardest_steps()),
            ("Common mistakes", self.common_mistakes()),
            (
                "Changes",
                folded(
                    "Each student's latest change of grade",
                    self.changes(history, |_| true),
                ),
            ),
        ];
        let sections = sections.iter().filter(|(_, body)| !body.is_empty());
        let sections: String = sections
            .map(|(heading, body)| format!("<section><h2>{heading}</h2>\n{body}</section>\n"))
            .collect();
        let title = format!("{}: the class", self.title);
        let body = format!(
            "<h1>{}</h1>\n<p>{}.</p>\n{sections}<script type=\"module\">\n{}</script>",
            escape(&line(&title)),
            self.summary(),
            include_str!("../assets/class.js")
        );
        Ok(document(&title, &body))
    }

    fn changes(&self, history: &History, is_wanted: impl Fn(&Change) -> bool) -> Vec<String> {
        let item = |grade: &StudentGrade| {
            let change = history
                .changes
                .get(&grade.student)
                .filter(|change| is_wanted(change))?;
            Some(format!("{}: {}", link("", grade), note(&change.sentence())))
        };
        self.students.iter().filter_map(item).collect()
    }

    fn attention(&self, history: &History, likenesses: &[Likeness]) -> String {
        let likeness = |found: &Likeness| {
            let who: Vec<String> = found
                .students
                .iter()
                .map(|&i| link("", &self.students[i]))
                .collect();
            let what = if found.is_of_solutions {
                "the solutions"
            } else {
                "each other"
            };
            format!(
                "{}: equal to {what} in {}",
                who.join(", "),
                found.lessons.join(", ")
            )
        };
        let mut html = list(self.notices.iter().map(|notice| note(notice)));
        html += &folded("Grades that fell", self.changes(history, Change::is_fall));
        html += &folded("Equal work", likenesses.iter().map(likeness).collect());
        if !likenesses.is_empty() {
            html += "<p class=\"faint\">Equal means the same apart from names, comments and layout. It changes no grade. \
                     To find reworked copies, run JPlag on <code>sources/</code>.</p>";
        }
        for (concern, flagged) in self.concerns() {
            let items = flagged
                .iter()
                .map(|(grade, text)| format!("{}: {}", link("", grade), note(text)));
            html += &folded(concern.heading(), items.collect());
        }
        if html.is_empty() {
            "<p>Nothing.</p>".into()
        } else {
            html
        }
    }

    fn student_table(&self) -> String {
        let Some(first) = self.students.first() else {
            return String::new();
        };
        let lessons = first
            .lessons
            .iter()
            .map(|lesson| lesson.id.split('_').next().unwrap_or_default());
        let parts = lessons.chain(first.questions.iter().map(|question| &*question.id));
        let heading =
            |class: &str, text: &str| format!("<th class=\"{class}\"><button>{text}</button></th>");
        let parts: String = parts.map(|id| heading("part", id)).collect();
        let row = |grade: &StudentGrade| {
            let lessons = grade.lessons.iter().map(|lesson| lesson.points);
            let points = lessons.chain(grade.questions.iter().map(|question| question.points));
            let cells: String = points
                .map(|points| format!("<td class=\"part\">{}</td>", score(points)))
                .collect();
            let group = grade
                .group
                .as_ref()
                .map(|group| format!(" <small class=\"faint\">{}</small>", escape(&line(group))));
            format!(
                "<tr><td>{}{}</td><td class=\"total\">{}</td>{cells}<td class=\"notes\">{}</td></tr>\n",
                link("", grade),
                group.unwrap_or_default(),
                score(grade.total),
                note(&grade.remarks())
            )
        };
        format!(
            "<p><label>Filter <input type=\"search\" id=\"filter\" placeholder=\"A name, group or note\"></label> <output id=\"shown\"></output></p>\
             <table id=\"students\"><thead><tr>{}{}{parts}{}</tr></thead>\n<tbody>{}</tbody></table>",
            heading("who", "Student"),
            heading("total", "Total"),
            heading("notes", "Notes"),
            self.students.iter().map(row).collect::<String>()
        )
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
        let starts: Vec<String> = (0..BANDS).map(|i| (10 * i).to_string()).collect();
        let figure = Figure::new("Students by score")
            .x_label("per cent of the points, at least")
            .y_label("students")
            .x_names(&starts)
            // Below five, the ticks would count fractions of a student.
            .y_range(0.0, counts.into_iter().fold(5.0, f64::max) * 1.05)
            .with(Series::bars(Role::named("students"), &counts).label(""));
        let spoken = names
            .iter()
            .zip(counts)
            .map(|(name, count)| format!("{name}%: {count}"));
        let spoken = spoken.collect::<Vec<_>>().join(", ");
        Ok(pages::image(&figure.to_small_svg(&[])?, &spoken))
    }

    /// Every step that was run, with its student and its lesson's id.
    fn steps(&self) -> impl Iterator<Item = (&StudentGrade, &str, &StepGrade)> {
        let lessons = self
            .students
            .iter()
            .flat_map(|grade| grade.lessons.iter().map(move |lesson| (grade, lesson)));
        let steps = lessons.flat_map(|(grade, lesson)| {
            lesson
                .steps
                .iter()
                .map(move |step| (grade, &*lesson.id, step))
        });
        steps.filter(|(.., step)| ![Status::CompileError, Status::Blocked].contains(&step.status))
    }

    fn hardest_steps(&self) -> String {
        let mut counts: BTreeMap<_, (usize, usize)> = BTreeMap::new();
        for (_, lesson, step) in self.steps() {
            let (failed, ran) = counts.entry((lesson, &step.name)).or_default();
            *failed += usize::from(step.status != Status::Passed);
            *ran += 1;
        }
        let mut counts: Vec<_> = counts
            .into_iter()
            .filter(|(_, (failed, _))| *failed > 0)
            .collect();
        counts.sort_by(|(_, a), (_, b)| (b.0 * a.1).cmp(&(a.0 * b.1)));
        let rows = counts.iter().map(|((lesson, step), (failed, ran))| {
            let share = 100.0 * *failed as f64 / *ran as f64;
            format!("<tr><td>{lesson} <code>{step}</code></td><td>{failed} of {ran} ({share:.0}%)</td></tr>\n")
        });
        match counts.is_empty() {
            true => String::new(),
            false => format!(
                "<p class=\"faint\">Among the students whose step compiled, and was not blocked by another.</p>\
                 <table><tr><th>Step</th><th>Did not pass</th></tr>\n{}</table>",
                rows.collect::<String>()
            ),
        }
    }

    fn common_mistakes(&self) -> String {
        let mut mistakes: BTreeMap<_, (&str, Vec<String>)> = BTreeMap::new();
        for (grade, lesson, step) in self.steps() {
            if let Some(id) = &step.mistake {
                let (_, students) = mistakes
                    .entry((lesson, &step.name, id))
                    .or_insert((&step.explanation, Vec::new()));
                students.push(link("", grade));
            }
        }
        let mut mistakes: Vec<_> = mistakes.into_iter().collect();
        mistakes.sort_by_key(|(_, (_, students))| Reverse(students.len()));
        let items = mistakes.iter().map(|((lesson, step, id), (explanation, students))| {
            format!(
                "<h3>{}</h3><p class=\"text\">{lesson} <code>{step}</code>: {}</p><details><summary>{}</summary>{}</details>\n",
                escape(&id.replace('_', " ")),
                note(explanation),
                counted(students.len(), "student"),
                students.join(", ")
            )
        });
        items.collect()
    }
}

/// The items are HTML.
fn folded(heading: &str, items: Vec<String>) -> String {
    let (count, open) = (
        items.len(),
        if items.len() <= MOST_UNFOLDED {
            " open"
        } else {
            ""
        },
    );
    match count {
        0 => String::new(),
        _ => format!(
            "<details class=\"concern\"{open}><summary>{heading} ({count})</summary>{}</details>\n",
            list(items)
        ),
    }
}
