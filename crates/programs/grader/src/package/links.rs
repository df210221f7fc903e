//! Makes the links on a handout's pages work.

use std::ops::Range;

use anyhow::Result;
use course::{Appendix, Course, Part, Side};
use percent_encoding::percent_decode_str;
use plumbing::{files, text::printable};
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{
    archive::{Package, is_of_kind},
    gradescope,
};
use crate::{base::text::ends_with, record::Secret};

/// Adds the files that the package's pages link to. A link to a file that has to stay out becomes
/// text. Returns a warning for each of those that the author of a lesson would not expect.
pub fn follow_links(course: &Course, package: &mut Package) -> Result<Vec<String>> {
    let is_page = |path: &&String| path.ends_with(".md") && !files::is_lesson_data(path.as_ref());
    let pages: Vec<String> = package.0.keys().filter(is_page).cloned().collect();
    let mut warnings = Vec::new();
    for page in pages {
        let (text, mut markup) = (package.text(&page), Vec::new());
        for (path, bytes) in links(&page, &text) {
            if package.0.contains_key(&path) {
                continue;
            }
            let Some(reason) = why_left_out(course, &path) else {
                package.copy(course, &course.root.join(&path))?;
                continue;
            };
            let link = &text[bytes.clone()];
            if let (Some(open), Some(close)) = (link.find('['), link.rfind("](")) {
                markup.push(bytes.start..bytes.start + open + 1);
                markup.push(bytes.start + close..bytes.end);
            }
            if course.lessons.iter().any(|it| it.page() == page) && !is_expected(course, &path) {
                warnings.push(printable(&format!(
                    "Warning: {page} links to {path}, which is not in the handout, because {reason}."
                )));
            }
        }
        // Removed all at once, because a picture can be inside a link.
        let is_kept = |(at, _): &(usize, char)| !markup.iter().any(|bytes| bytes.contains(at));
        let kept = text.char_indices().filter(is_kept).map(|(_, it)| it);
        package.put(&page, String::from_iter(kept));
    }
    Ok(warnings)
}

/// `None` if students may have the file at `path`.
fn why_left_out(course: &Course, path: &str) -> Option<&'static str> {
    // A symbolic link, or a name in other capitals, may lead to a private file.
    let real = |path: &str| course.root.join(path).canonicalize().ok();
    let Some(file) = real(path).filter(|file| file.is_file()) else {
        return Some("there is no such file");
    };
    let is_in = |folder| real(folder).is_some_and(|folder| file.starts_with(folder));
    let mut folders = file
        .ancestors()
        .take_while(|it| Some(*it) != real(".").as_deref());
    if path.starts_with("..") || !is_in(".") {
        Some("it is outside the course's folder")
    } else if is_in(Side::Solutions.folder()) {
        Some("it is among the solutions")
    } else if folders.any(|folder| folder.join(Secret::FILE).is_file()) {
        Some("it is in an assignment's folder, which holds the secret and students' grades")
    } else if is_of_kind(&file, gradescope::KIND) {
        Some("a Gradescope bundle holds the solutions and the secret")
    } else if ends_with(&file.to_string_lossy(), &[".md", ".rs"]) {
        Some(
            "a page or a Rust file may hold answers. To hand it out, move it into the lesson's folder in crates/lessons",
        )
    } else {
        None
    }
}

/// Whether `path` is one of the course's own pages or exercises, which a handout need not have.
fn is_expected(course: &Course, path: &str) -> bool {
    let parts = [Part::Page, Part::Answer(Side::Exercises)];
    let of_lessons = course
        .lessons
        .iter()
        .flat_map(|it| parts.map(|part| part.of(&it.id)));
    let mut all = of_lessons.chain(Appendix::ALL.map(Appendix::page));
    all.any(|it| it == path)
}

/// The file of each link and picture on `page`, with the link's place in `text`.
fn links(page: &str, text: &str) -> Vec<(String, Range<usize>)> {
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    let link = |(event, bytes)| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some((linked_path(page, &dest_url)?, bytes))
        }
        _ => None,
    };
    events.filter_map(link).collect()
}

/// The file that a link on `page` leads to, as a path from the course's folder.
fn linked_path(page: &str, target: &str) -> Option<String> {
    let file = target.split(['#', '?']).next();
    let file = file.filter(|file| !file.is_empty() && !file.contains(':'))?;
    let file = percent_decode_str(file).decode_utf8_lossy();
    let mut parts: Vec<&str> = page.split('/').collect();
    parts.pop();
    for part in file.split('/').filter(|part| !["", "."].contains(part)) {
        match (part, parts.last()) {
            ("..", Some(&last)) if last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
