//! What the grader's pages have in common.

use pages::escape;

use crate::{grades::StudentGrade, points::Points, text::line};

pub fn document(title: &str, body: &str) -> String {
    let style = concat!(
        "<style>\n",
        include_str!("../assets/grades.css"),
        "</style>\n</head>"
    );
    pages::document(&line(title), body).replacen("</head>", style, 1)
}

pub fn out_of(points: Option<Points>, max: Points) -> String {
    points.map_or("no score yet".into(), |points| format!("{points} of {max}"))
}

/// A note, in which backticks mark file names.
pub fn note(text: &str) -> String {
    pages::prose(&line(text))
}

/// To a student's feedback. `up` leads from the page to the assignment's folder.
pub fn link(up: &str, grade: &StudentGrade) -> String {
    let (page, who) = (escape(&grade.feedback), escape(&grade.who()));
    format!("<a href=\"{up}{page}\"><bdi>{who}</bdi></a>")
}

/// The items are HTML.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: String = items
        .into_iter()
        .map(|item| format!("<li>{item}</li>\n"))
        .collect();
    match items.is_empty() {
        true => items,
        false => format!("<ul>{items}</ul>\n"),
    }
}
