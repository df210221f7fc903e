//! A lesson's Markdown as HTML, with its maths as MathML and its pictures inside it.

use std::{fs, path::Path};

use anyhow::Result;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html::push_html};
use pulldown_latex::{RenderConfig, Storage, config::DisplayMode, push_mathml};

use crate::{escape, verdict::plot};

/// Leaves out the top heading. Pictures are looked for from `folder`.
pub fn lesson_text(markdown: &str, folder: &Path) -> Result<String> {
    let mut parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH);
    let mut events = Vec::new();
    let html = |html: String| Event::InlineHtml(html.into());
    while let Some(event) = parser.next() {
        events.push(match event {
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }) => {
                text_until(&mut parser, TagEnd::Heading(HeadingLevel::H1));
                continue;
            }
            // The lesson's own heading is an `h2` of the report.
            Event::Start(Tag::Heading { level, .. }) => html(format!("<h{}>", level as u8 + 1)),
            Event::End(TagEnd::Heading(level)) => html(format!("</h{}>", level as u8 + 1)),
            Event::Start(Tag::Image { dest_url, .. }) => {
                let description = text_until(&mut parser, TagEnd::Image);
                match fs::read_to_string(folder.join(&*dest_url)) {
                    Ok(svg) if svg.starts_with("<svg") => html(plot(&svg, &description)),
                    _ => Event::Text(description.into()),
                }
            }
            // A link to another file would lead nowhere from the report.
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.starts_with("http") => {
                Event::Text(text_until(&mut parser, TagEnd::Link).into())
            }
            Event::InlineMath(tex) => html(mathml(&tex, DisplayMode::Inline)?),
            Event::DisplayMath(tex) => html(mathml(&tex, DisplayMode::Block)?),
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            other => other,
        });
    }
    let mut page = String::new();
    push_html(&mut page, events.into_iter());
    Ok(page)
}

fn text_until(parser: &mut Parser, end: TagEnd) -> String {
    let inside = parser.take_while(|event| *event != Event::End(end));
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::SoftBreak => " ".into(),
        _ => String::new(),
    };
    inside.map(text).collect()
}

fn mathml(tex: &str, display_mode: DisplayMode) -> Result<String> {
    let storage = Storage::new();
    let parse = || pulldown_latex::Parser::new(tex, &storage);
    if parse().any(|event| event.is_err()) {
        return Ok(format!("<code class=\"bad-maths\">{}</code>", escape(tex)));
    }
    let config = RenderConfig {
        display_mode,
        ..RenderConfig::default()
    };
    let mut mathml = String::new();
    push_mathml(&mut mathml, parse(), config)?;
    Ok(mathml)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lesson_has_its_maths_typeset_and_its_pictures_inside() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let course = course::Course::open(&root).unwrap();
        for lesson in &course.lessons {
            let markdown = fs::read_to_string(lesson.path(course::Part::Page)).unwrap();
            let html = lesson_text(&markdown, &root.join("exercises")).unwrap();
            for untypeset in ["bad-maths", "$"] {
                let place = html
                    .find(untypeset)
                    .map(|at| format!("{:.200}", &html[at..]));
                assert_eq!(place, None, "{}", lesson.id);
            }
            assert!(html.contains("<math"), "{}", lesson.id);
            assert_eq!(
                html.matches("<svg").count(),
                markdown.matches(".svg)").count(),
                "{}",
                lesson.id
            );
        }
    }

    #[test]
    fn markup_stays_text() {
        let html = lesson_text("a <script>b</script>", Path::new(".")).unwrap();
        assert_eq!(html, "<p>a &lt;script&gt;b&lt;/script&gt;</p>\n");
    }
}
