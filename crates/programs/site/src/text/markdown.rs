//! Markdown as pieces of HTML, with its maths set and its pictures inside it.
//!
//! Of HTML in the source, only the lines that open and close a fold stay markup.

use std::{fs, mem, path::PathBuf};

use anyhow::Result;
use checker::Picture;
use course::Course;
use math_core::MathDisplay;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html::push_html};

use super::maths::mathml;
use crate::{
    frame::{Place, address, appendix_address},
    question::{Choice, given_id},
};

const OPEN: &str = "<details><summary>";
const OPENED: &str = "</summary>";
const CLOSE: &str = "</details>";
const PLAYGROUND: &str = "lab.md?";

/// A block that is inside no other.
pub enum Chunk {
    /// Of a section.
    Heading {
        title: String,
        html: String,
    },
    /// The paragraph that starts a question.
    Prompt(String),
    Fold(Choice),
    Html(String),
}

/// Where the pictures of a page come from.
pub struct Pictures {
    /// The page's file, from whose folder their paths start.
    pub page: PathBuf,
    /// The plots of the solution's `main`.
    pub targets: Vec<Picture>,
}

#[derive(PartialEq)]
enum Inside {
    Fold,
    Other,
}

/// Leaves out the top heading.
pub fn chunks(
    course: &Course,
    pictures: &Pictures,
    markdown: &str,
    place: Place,
) -> Result<Vec<Chunk>> {
    let markdown = markdown.trim_start_matches('\u{feff}');
    let mut parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH);
    let inline = |html: String| Event::InlineHtml(html.into());
    let (mut chunks, mut events, mut inside) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(event) = parser.next() {
        let event = match event {
            Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock) => continue,
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }) => {
                text_until(&mut parser, TagEnd::Heading(HeadingLevel::H1));
                continue;
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let description = text_until(&mut parser, TagEnd::Image);
                inline(picture(pictures, &dest_url, &description)?)
            }
            Event::Start(Tag::Link {
                dest_url,
                link_type,
                title,
                id,
            }) => match destination(course, &dest_url, place) {
                Some(url) => Event::Start(Tag::Link {
                    dest_url: url.into(),
                    link_type,
                    title,
                    id,
                }),
                None => Event::Text(text_until(&mut parser, TagEnd::Link).into()),
            },
            Event::Code(code) if let Some(Event::Start(Tag::Table(_))) = events.first() => {
                inline(breakable_code(&code))
            }
            Event::InlineMath(tex) => inline(mathml(&tex, MathDisplay::Inline)),
            Event::DisplayMath(tex) => inline(mathml(&tex, MathDisplay::Block)),
            Event::Html(ref line) if let Some(summary) = summary(line.trim()) => {
                inside.push(Inside::Fold);
                // GitHub reads `&lt;` here as a character, and an entity cannot make markup.
                let summary = summary.replace('<', "&lt;").replace('>', "&gt;");
                Event::Html(format!("{OPEN}{summary}{OPENED}").into())
            }
            Event::Html(line) if line.trim() == CLOSE && inside.last() == Some(&Inside::Fold) => {
                inside.pop();
                Event::Html(CLOSE.into())
            }
            Event::InlineHtml(ref html) if html.starts_with("<!--") && given_id(html).is_some() => {
                event
            }
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            other => other,
        };
        match event {
            Event::Start(_) => inside.push(Inside::Other),
            Event::End(_) => {
                while inside.pop() == Some(Inside::Fold) {
                    events.push(Event::Html(CLOSE.into()));
                }
            }
            _ => {}
        }
        events.push(event);
        if inside.is_empty() {
            chunks.push(chunk(mem::take(&mut events), place));
        }
    }
    if !inside.is_empty() {
        events.extend(inside.iter().map(|_| Event::Html(CLOSE.into())));
        chunks.push(chunk(events, place));
    }
    Ok(chunks)
}

/// Lets a line break between the names of a long call, so that a table's columns fit.
fn breakable_code(code: &str) -> String {
    let is_long = code.len() > 24;
    let piece = |piece: &str| {
        let may_break = is_long && piece.starts_with(|c: char| c.is_alphabetic() || c == '&');
        let mark = if may_break { "<wbr>" } else { "" };
        format!("{mark}{}", pages::escape(piece))
    };
    let html: String = code.split_inclusive(['.', '(', ':']).map(piece).collect();
    format!("<code>{}</code>", html.trim_start_matches("<wbr>"))
}

fn summary(line: &str) -> Option<&str> {
    line.strip_prefix(OPEN)?.strip_suffix(OPENED)
}

fn chunk(events: Vec<Event>, place: Place) -> Chunk {
    let html = |events: &[Event]| {
        // In the report, the lesson's own heading is an `h2`.
        let rank = |level: HeadingLevel| (level as u8 + u8::from(place == Place::Report)).min(6);
        let ranked = events.iter().map(|event| match *event {
            Event::Start(Tag::Heading { level, .. }) => {
                Event::Html(format!("<h{}>", rank(level)).into())
            }
            Event::End(TagEnd::Heading(level)) => {
                Event::Html(format!("</h{}>", rank(level)).into())
            }
            ref other => other.clone(),
        });
        let mut html = String::new();
        push_html(&mut html, ranked);
        html
    };
    match &events[..] {
        [
            Event::Start(Tag::Heading {
                level: HeadingLevel::H2,
                ..
            }),
            rest @ ..,
        ] => Chunk::Heading {
            title: rest.iter().cloned().map(plain).collect(),
            html: html(&events),
        },
        [
            Event::Start(Tag::Paragraph),
            Event::Start(Tag::Strong),
            Event::Text(word),
            ..,
        ] if **word == *"Question." => Chunk::Prompt(html(&events)),
        [Event::Html(line), inner @ .., _] if let Some(summary) = summary(line) => {
            Chunk::Fold(Choice {
                summary: summary.into(),
                explanation: html(inner),
            })
        }
        _ => Chunk::Html(html(&events)),
    }
}

/// Where a link leads from here, if anywhere.
fn destination(course: &Course, url: &str, place: Place) -> Option<String> {
    if url.starts_with("https://") || url.starts_with("http://") {
        return Some(url.into());
    }
    // Lessons and appendices are in two folders, and no two of them have the same name.
    let url = url
        .trim_start_matches("../docs/")
        .trim_start_matches("../exercises/");
    if let Some(query) = url.strip_prefix(PLAYGROUND) {
        return (place == Place::Site).then(|| format!("/playground?{query}"));
    }
    let id = url.split('#').next()?.strip_suffix(".md")?;
    if let Some(appendix) = course.appendices().find(|it| it.name == id) {
        return (place == Place::Site).then(|| appendix_address(appendix));
    }
    let lesson = course.lessons.iter().find(|lesson| lesson.id == id)?;
    Some(address(lesson, place))
}

/// A plot of the reference's `main` comes in two sizes, and the style shows the one that suits.
fn picture(pictures: &Pictures, url: &str, description: &str) -> Result<String> {
    let name = url
        .rsplit('/')
        .next()
        .unwrap_or(url)
        .trim_end_matches(".svg");
    let file = fs::read_to_string(pictures.page.with_file_name(url)).unwrap_or_default();
    let Some(svg) = file.find("<svg").map(|start| &file[start..]) else {
        return Ok(pages::escape(description));
    };
    let target = pictures.targets.iter().find(|picture| picture.name == name);
    let small = match target.and_then(|picture| picture.target.as_ref()) {
        Some(figure) => figure.to_small_svg(&[])?,
        None => String::new(),
    };
    Ok(pages::image(&format!("{svg}{small}"), description))
}

fn plain(event: Event) -> String {
    match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => text.into_string(),
        Event::SoftBreak => " ".into(),
        _ => String::new(),
    }
}

fn text_until(parser: &mut Parser, end: TagEnd) -> String {
    let inside = parser.take_while(|event| *event != Event::End(end));
    inside.map(plain).collect()
}
