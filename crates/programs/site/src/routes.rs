//! What each address answers.
//!
//! A request names a lesson or an appendix at most, and never a file. Whatever runs code or changes
//! anything is a POST, with which a browser always says whose page is asking.

use std::collections::BTreeMap;

use anyhow::Result;
use course::Lesson;
use explain::hints;
use serde_json::{from_slice, to_string};

use crate::{
    answers::Answers,
    frame,
    live::Live,
    panel::Panel,
    playground,
    text::{Place, Text},
    views,
};

const FILES: &[(&str, &str)] = assets!(
    "site": "frame.css", "page.js", "questions.js", "site.css", "site.js", "sliders.js", "text.css",
    "work.js"
);

/// The content type and the content.
pub fn get(live: &Live, path: &str) -> Result<Option<(&'static str, String)>> {
    let course = live.course;
    let file = |files: &[(&str, &str)], name: &str| {
        let kind = if name.ends_with(".css") {
            "text/css"
        } else {
            "text/javascript"
        };
        files
            .iter()
            .find(|file| file.0 == name)
            .map(|file| (kind, file.1.into()))
    };
    let html = match segments(path)[..] {
        ["" | "playground"] => frame::page(
            "Playground",
            "",
            &format!("<main>{}</main>", playground::PAGE),
        ),
        ["lessons"] => views::overview(course),
        ["lessons", id] if let Some(lesson) = lesson(live, id) => {
            views::lesson(course, lesson, live.side)?
        }
        ["docs", name] if let Some(appendix) = course.appendices().find(|it| it.name == name) => {
            views::appendix(course, appendix)?
        }
        ["review", number]
            if let Some((_, lessons)) =
                frame::parts(course).find(|part| number.parse() == Ok(part.0)) =>
        {
            views::review(course, lessons)?
        }
        ["site", name] => return Ok(file(FILES, name)),
        [name] => return Ok(file(playground::FILES, name)),
        _ => return Ok(None),
    };
    Ok(Some(("text/html", html)))
}

/// JSON.
pub fn post(live: &Live, path: &str, query: &str, body: &[u8]) -> Result<Option<String>> {
    Ok(Some(match segments(path)[..] {
        ["versions"] => to_string(&live.versions())?,
        ["progress"] => to_string(&views::progress(live.course, &live.statuses()?))?,
        ["lessons", id, action] if let Some(lesson) = lesson(live, id) => {
            return act(live, lesson, action, body);
        }
        _ => return playground::answer(path, query, body),
    }))
}

fn act<'a>(
    live: &Live<'a>,
    lesson: &'a Lesson,
    action: &str,
    body: &[u8],
) -> Result<Option<String>> {
    let course = live.course;
    Ok(Some(match action {
        "verdict" => to_string(&Panel::quick(&live.checker(lesson)?, lesson)?)?,
        "advice" => to_string(&Panel::with_advice(&live.checker(lesson)?, lesson)?)?,
        "suspects" => to_string(&Panel::full(&live.checker(lesson)?, lesson)?)?,
        "hint" => to_string(&hints::next(&live.checker(lesson)?, lesson)?.is_some())?,
        "sliders" => live.experiment(lesson)?.sliders().to_string(),
        "run" => {
            let settings = Vec::from_iter(from_slice::<BTreeMap<String, f64>>(body)?);
            to_string(&live.experiment(lesson)?.run(&settings)?)?
        }
        "choose" => {
            let (text, click) = (Text::read(course, lesson, Place::Site)?, from_slice(body)?);
            to_string(&Answers::change(course, lesson, |answers| {
                answers.note(text.questions(), click)
            })?)?
        }
        "skip" => to_string(&Answers::change(course, lesson, |answers| {
            answers.skipped = true;
            Ok(())
        })?)?,
        _ => return Ok(None),
    }))
}

fn segments(path: &str) -> Vec<&str> {
    path.trim_matches('/').split('/').collect()
}

/// By its id, or by its number for whoever types the address.
fn lesson<'a>(live: &Live<'a>, word: &str) -> Option<&'a Lesson> {
    let mut lessons = live.course.lessons.iter();
    lessons.find(|lesson| lesson.id == word || word.parse() == Ok(lesson.number()))
}
