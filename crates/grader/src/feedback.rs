//! The page that one student gets.

use course::Lesson;
use pages::{document, escape};

use crate::{
    grades::{LessonGrade, Outcome, StudentGrade},
    marking::Marked,
    points::Points,
    text::line,
};

pub const NOT_GRADED: &str =
    "The grader failed on this lesson, so it has no score yet. That is not a zero.";

pub fn out_of(points: Option<Points>, max: Points) -> String {
    points.map_or("no score yet".into(), |points| format!("{points} of {max}"))
}

/// A note, in which backticks mark file names.
pub fn note(text: &str) -> String {
    let piece = |(i, piece)| match i % 2 {
        0 => escape(piece),
        _ => format!("<code>{}</code>", escape(piece)),
    };
    line(text).split('`').enumerate().map(piece).collect()
}

fn badge(grade: &LessonGrade) -> String {
    let words = match grade.status {
        Outcome::Wrong if grade.points > Some(Points::default()) => "partly right",
        status => status.words(),
    };
    let class = match grade.status {
        Outcome::Passed => "passed",
        Outcome::NotWritten | Outcome::Missing => "todo",
        Outcome::GraderError => "blocked",
        _ => "failed",
    };
    format!("<span class=\"badge {class}\">{words}</span>")
}

/// Why a lesson has no verdict. A grader error's cause is the instructor's business.
pub fn explanation(grade: &LessonGrade) -> String {
    match (grade.status, &grade.reason) {
        (Outcome::GraderError, _) => NOT_GRADED.into(),
        (_, Some(reason)) => format!("It could not be read: {reason}."),
        (_, None) => format!("No file named `{}.rs` was handed in.", grade.id),
    }
}

/// `marks` has an item for each of `lessons`.
pub fn page(
    title: &str,
    grade: &StudentGrade,
    lessons: &[&Lesson],
    marks: &[Option<Marked>],
) -> String {
    let (mut rows, mut sections) = (String::new(), String::new());
    for ((lesson, grade), marked) in lessons.iter().zip(&grade.lessons).zip(marks) {
        let (id, points) = (&lesson.id, out_of(grade.points, grade.max));
        let name = format!("{:02} {}", lesson.number(), escape(&lesson.title));
        rows += &format!(
            "<tr><td><a href=\"#{id}\">{name}</a></td><td>{points}</td><td>{}</td></tr>\n",
            badge(grade)
        );
        let body = match marked {
            Some(marked) => {
                let shares = grade
                    .steps
                    .iter()
                    .map(|step| format!("{} {} of {}", step.name, step.points, step.max));
                format!(
                    "<p class=\"faint\">From <code>{}</code>. Points by step: {}.</p>{}{}",
                    escape(&line(grade.file.as_deref().unwrap_or_default())),
                    shares.collect::<Vec<_>>().join(", "),
                    pages::verdict(&marked.verdict),
                    crate::marking::without_panic(|| pages::pictures(&marked.pictures))
                        .unwrap_or_else(|_| "<p>The plots could not be drawn.</p>".into())
                )
            }
            None => format!("<p>{}</p>", note(&explanation(grade))),
        };
        sections += &format!("<section id=\"{id}\"><h2>{name}: {points}</h2>{body}</section>\n");
    }
    let late = grade
        .late
        .then(|| "Handed in late. No points were taken off for that here.".to_string());
    let notes: String = late
        .iter()
        .chain(&grade.notes)
        .map(|text| format!("<li>{}</li>", note(text)))
        .collect();
    let who = grade.who();
    let body = format!(
        "<h1>{}: {}</h1>\n<p>Feedback for <strong><bdi>{}</bdi></strong>. A step earns its points when it is right \
         both on the inputs that <code>cargo xtask check</code> uses and on hidden data.</p>\n\
         <table>{rows}</table>\n<ul>{notes}</ul>\n{sections}",
        escape(title),
        out_of(grade.total, grade.max),
        escape(&who),
    );
    document(&format!("{title}: {who}"), &body)
}
