//! What one student gets back: a page, or the same as text.

use checker::{Status, Suspect, Verdict};
use course::Lesson;
use pages::escape;
use plumbing::text::{printable, without_colour};

use crate::{
    grades::{LessonGrade, Outcome, QuestionGrade, StudentGrade, Written},
    html::{document, list, note, out_of},
    marking::{Marked, without_panic},
    marks::Mark,
    points::Points,
    questions::Question,
    text::line,
};

/// The lines that are shown on each side of a suspect one.
const CONTEXT: usize = 4;

/// One lesson of one student's.
pub struct Section<'a> {
    pub lesson: &'a Lesson,
    pub grade: &'a LessonGrade,
    /// The student's code and its verdict, if it has one.
    pub judged: Option<(String, Marked)>,
}

/// Why a lesson has no verdict. A grader error's cause is the instructor's business.
pub fn explanation(grade: &LessonGrade) -> String {
    match (grade.status, &grade.reason) {
        (Outcome::GraderError, _) => {
            "The grader failed on this lesson, so it has no score yet. That is not a zero.".into()
        }
        (_, Some(reason)) => format!("It could not be read: {reason}."),
        (_, None) => format!("No file named `{}.rs` was handed in.", grade.id),
    }
}

/// A step's diagnosis and its suspect lines, as text. Empty if it passed.
pub fn step_report(verdict: &Verdict, i: usize) -> String {
    let step = &verdict.steps[i];
    let mut parts = vec![step.message()];
    if verdict
        .steps
        .iter()
        .position(|step| step.status == Status::CompileError)
        == Some(i)
    {
        parts.push(without_colour(&verdict.message));
    }
    for (
        sentence,
        Suspect {
            place, question, ..
        },
    ) in step.pointers()
    {
        parts.push(format!(
            "{sentence}\n  {} | {}\n{question}",
            place.line,
            place.code.trim()
        ));
    }
    parts.push(step.output.clone());
    printable(parts.join("\n\n").trim())
}

fn suspects_on(verdict: &Verdict, line: usize) -> impl Iterator<Item = &Suspect> {
    let suspects = verdict.steps.iter().flat_map(|step| &step.suspects);
    suspects.filter(move |suspect| suspect.place.line == line)
}

/// By the points, whatever became of the steps.
fn badge(points: Option<Points>, max: Points, class: &str, words: &str) -> String {
    let (class, words) = match points {
        Some(points) if points >= max && max > Points::ZERO => ("passed", "full points"),
        Some(points) if points > Points::ZERO => ("blocked", "partly right"),
        _ => (class, words),
    };
    format!("<span class=\"badge {class}\">{words}</span>")
}

fn lesson_badge(grade: &LessonGrade) -> String {
    let words = grade.status.words();
    let (class, words) = match grade.status {
        Outcome::Passed if grade.points < Some(grade.max) => {
            return "<span class=\"badge blocked\">points taken off</span>".into();
        }
        Outcome::Passed => ("passed", words),
        Outcome::NotWritten | Outcome::Missing => ("todo", words),
        Outcome::GraderError => ("blocked", words),
        _ => ("failed", words),
    };
    badge(grade.points, grade.max, class, words)
}

fn question_badge(grade: &QuestionGrade) -> String {
    match grade.status {
        Written::Unmarked => badge(None, grade.max, "blocked", "not marked yet"),
        Written::NoAnswer => badge(grade.points, grade.max, "todo", "no answer"),
        Written::Marked => badge(grade.points, grade.max, "failed", "no points"),
    }
}

/// The lines of `source` that `is_shown` picks by number, with the suspect ones marked.
fn listing(source: &str, verdict: &Verdict, is_shown: impl Fn(usize) -> bool) -> String {
    let mut html = String::new();
    for (number, code) in (1..)
        .zip(printable(source).lines())
        .filter(|(number, _)| is_shown(*number))
    {
        let tag = if suspects_on(verdict, number).next().is_some() {
            "mark"
        } else {
            "span"
        };
        html += &format!("<{tag} data-line=\"{number}\">{}\n</{tag}>", escape(code));
    }
    format!("<pre class=\"listing\">{html}</pre>")
}

fn code(source: &str, verdict: &Verdict) -> String {
    let mut html = String::new();
    for step in verdict
        .steps
        .iter()
        .filter(|step| !step.suspects.is_empty())
    {
        let lines = || step.suspects.iter().map(|suspect| suspect.place.line);
        html += &format!(
            "<h3>Where to look in <code>{}</code></h3>",
            escape(&step.name)
        );
        html += &listing(source, verdict, |number| {
            lines().any(|line| line.abs_diff(number) <= CONTEXT)
        });
    }
    html + &format!(
        "<details><summary>Your code, as it was graded</summary>{}</details>",
        listing(source, verdict, |_| true)
    )
}

impl StudentGrade {
    /// The marks on a lesson, a question or the total.
    fn marks_on<'a>(&'a self, part: &'a str) -> impl Iterator<Item = &'a Mark> {
        self.marks
            .iter()
            .filter(move |mark| mark.item.to_string().split('/').next() == Some(part))
    }

    fn marks_html(&self, part: &str) -> String {
        let html = |mark: &Mark| {
            format!(
                "<p class=\"decision\"><strong>From your instructor.</strong> {}</p>",
                escape(&mark.sentence())
            )
        };
        self.marks_on(part).map(html).collect()
    }

    /// The steps that did not pass, each with its mistake if that is known.
    pub fn feedback_in_brief(&self) -> Vec<String> {
        let brief = |lesson: &LessonGrade| {
            let mistakes = lesson.steps.iter().filter(|step| step.mistake.is_some());
            let mistakes: String = mistakes
                .map(|step| format!(" {}: {}", step.name, step.explanation))
                .collect();
            let remark = if lesson.steps.is_empty() {
                explanation(lesson)
            } else {
                lesson.remark() + "."
            };
            (lesson.status != Outcome::Passed).then(|| {
                format!(
                    "{}, {}: {remark}{mistakes}",
                    lesson.id,
                    out_of(lesson.points, lesson.max)
                )
            })
        };
        self.lessons.iter().filter_map(brief).collect()
    }

    pub fn page(&self, title: &str, sections: &[Section], questions: &[Question]) -> String {
        let (mut rows, mut parts) = (String::new(), String::new());
        let mut add = |id: &str, name: &str, points: String, badge: String, body: String| {
            rows += &format!(
                "<tr><td><a href=\"#{id}\">{name}</a></td><td class=\"points\">{points}</td><td>{badge}</td></tr>\n"
            );
            parts += &format!(
                "<section id=\"{id}\"><h2>{name}: {points}</h2>{}{body}</section>\n",
                self.marks_html(id)
            );
        };
        for section @ Section { lesson, grade, .. } in sections {
            let name = format!("{:02} {}", lesson.number(), escape(&lesson.title));
            add(
                &lesson.id,
                &name,
                out_of(grade.points, grade.max),
                lesson_badge(grade),
                section.html(),
            );
        }
        for (question, grade) in questions.iter().zip(&self.questions) {
            let answer = (!grade.answer.is_empty())
                .then(|| format!("<p class=\"answer\">{}</p>", escape(&grade.answer)));
            let body = format!(
                "<p class=\"faint\">{}</p>{}",
                escape(&question.text),
                answer.unwrap_or_default()
            );
            add(
                &grade.id,
                &format!("Question {}", grade.id),
                out_of(grade.points, grade.max),
                question_badge(grade),
                body,
            );
        }
        let who = self.who();
        let group = self
            .group
            .as_ref()
            .map(|group| format!(", of <bdi>{}</bdi>", escape(&line(group))));
        let body = format!(
            "<h1>{}: {}</h1>\n<p>Feedback for <strong><bdi>{}</bdi></strong>{}. A step earns its points when it is right \
             both on the inputs that <code>cargo xtask check</code> uses and on hidden data.</p>\n{}\
             <table>{rows}</table>\n{}{parts}",
            escape(&line(title)),
            out_of(self.total, self.max),
            escape(&who),
            group.unwrap_or_default(),
            self.marks_html("total"),
            list(
                self.delays()
                    .iter()
                    .chain(&self.notes)
                    .map(|text| note(text))
            ),
        );
        document(&format!("{title}: {who}"), &body)
    }

    /// The student's code with the feedback as comments. What a group gets has nothing of one
    /// member's: no points and no marks.
    pub fn commented_code(&self, title: &str, sections: &[Section], is_shared: bool) -> String {
        let comment = |text: &str| -> String {
            printable(text)
                .lines()
                .map(|line| format!("// {line}").trim_end().to_string() + "\n")
                .collect()
        };
        let mut text = comment(&format!("Feedback on {}", line(title)));
        if !is_shared {
            text += &comment(&format!("{}: {}", self.who(), out_of(self.total, self.max)));
            let questions = self
                .questions
                .iter()
                .map(|grade| format!("{}: {}", grade.id, out_of(grade.points, grade.max)));
            let lines = questions
                .chain(self.marks.iter().map(Mark::sentence))
                .chain(self.delays());
            text.extend(lines.map(|line| comment(&line)));
        }
        text.extend(self.notes.iter().map(|note| comment(&line(note))));
        for Section { grade, judged, .. } in sections {
            let points = if is_shared {
                grade.status.words().into()
            } else {
                out_of(grade.points, grade.max)
            };
            text += &format!(
                "\n{}",
                comment(&format!("==== {}: {points} ====", grade.id))
            );
            let Some((source, marked)) = judged else {
                text += &comment(&explanation(grade));
                continue;
            };
            for (i, step) in grade.steps.iter().enumerate() {
                text += &comment(&format!(
                    "{}: {}",
                    step.name,
                    Outcome::of(step.status).words()
                ));
                text += &comment(&step_report(&marked.verdict, i));
            }
            for (number, code) in (1..).zip(printable(source).lines()) {
                let asked = suspects_on(&marked.verdict, number);
                text += &format!("{code}\n");
                text.extend(
                    asked.map(|suspect| {
                        comment(&format!("^^^ Line {number}: {}", suspect.question))
                    }),
                );
            }
        }
        text
    }
}

impl Section<'_> {
    fn html(&self) -> String {
        let Some((source, marked)) = &self.judged else {
            return format!("<p>{}</p>", note(&explanation(self.grade)));
        };
        let shares = self
            .grade
            .steps
            .iter()
            .map(|step| format!("{} {} of {}", step.name, step.points, step.max));
        let is_free = self.grade.status == Outcome::CompileError
            && self
                .grade
                .steps
                .iter()
                .all(|step| step.status != Status::CompileError);
        // The figures are the student's own, and one that cannot be drawn is no grader error.
        let pictures = without_panic(|| pages::pictures(&marked.pictures));
        let pictures = pictures.unwrap_or_else(|_| "<p>The plots could not be drawn.</p>".into());
        let heading = if pictures.is_empty() {
            ""
        } else {
            "<h3>Plots</h3>"
        };
        let verdict = pages::verdict(&marked.verdict);
        format!(
            "<p class=\"faint\">From <code>{}</code>. Points by step: {}.{}</p>{verdict}{}{heading}{pictures}",
            escape(&line(self.grade.file.as_deref().unwrap_or_default())),
            shares.collect::<Vec<_>>().join(", "),
            if is_free {
                " The compile error is outside the steps, and cost nothing."
            } else {
                ""
            },
            code(source, &marked.verdict),
        )
    }
}
