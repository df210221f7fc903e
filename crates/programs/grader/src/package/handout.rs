//! `cargo xtask handout`: the course as students get it.

use std::path::Path;

use anyhow::Result;
use course::{Course, Part, Side, layout};
use plumbing::files;
use pulldown_cmark::{Event, Options, Parser, Tag};
use toml_edit::DocumentMut;

use super::archive::{Package, ensure_replaceable};
use crate::{
    base::text::{counted, ends_with},
    record::{Settings, blank_answers},
};

const KIND: &str = "Polylings handout";
const README: &str = include_str!("../../assets/handout.md");
/// What students run. The crates that these use go in too.
const MEMBERS: [&str; 6] = [
    "xtask",
    "exercises",
    layout::LESSONS,
    "crates/programs/fit",
    "crates/support/launcher",
    "crates/programs/site",
];
/// The other pages are for instructors and authors, and some quote answers.
const FOR_STUDENTS: [&str; 2] = ["docs/learning.md", "docs/lab.md"];
/// The samples are data for students to try `cargo xtask fit` on.
const PICTURES_AND_SAMPLES: [&str; 5] = [".gif", ".jpg", ".png", ".svg", ".csv"];

/// The zip holds no file that a learner edits, so it can be unpacked over any other handout.
/// [`Course::finish_unpacking`] then brings out the starters.
pub fn handout(
    course: &Course,
    lessons: &[String],
    assignment: Option<&Path>,
    hints_show_edits: bool,
    out: &Path,
) -> Result<()> {
    ensure_replaceable(out, KIND)?;
    let settings = assignment
        .map(|path| Settings::of_folder(course, path))
        .transpose()?;
    let lessons = match settings.as_ref().map(Settings::lessons) {
        Some(set) if lessons.is_empty() && !set.is_empty() => set,
        _ => course.select(lessons)?,
    };
    let mut package = Package::workspace(course, &lessons, &MEMBERS)?;
    let examples = files::below(&course.root.join(layout::EXAMPLES))?;
    for lesson in &lessons {
        package.copy(course, &lesson.path(Part::Page))?;
        let prefix = format!("{:02}_", lesson.number());
        for example in &examples {
            let name = example.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with(&prefix) && name.ends_with(".rs") {
                package.copy(course, example)?;
            }
        }
    }
    // Until its first use the manifest lists the whole course, so earlier answers still run.
    let mut manifest: DocumentMut = files::read_text(&course.manifest(Side::Exercises))?.parse()?;
    manifest.remove("bin");
    package.put(layout::UNPACKED_MANIFEST, manifest.to_string());
    package.put(
        layout::HANDOUT_SETTINGS,
        format!("hints_show_edits = {hints_show_edits}\n"),
    );
    let mut readme = README.to_string();
    if let Some(settings) = &settings
        && let Some(file) = settings.answers_file()
    {
        let questions = blank_answers(&settings.title, &settings.questions);
        package.put(&format!("{}/{file}", layout::QUESTIONS), questions);
        readme += &format!(
            "\n## Written questions\n\nThe first start also puts `{file}` in `exercises/`. Write your answers in it, and hand it in\nwith your code.\n"
        );
    }
    package.put("README.md", readme);
    for page in FOR_STUDENTS {
        package.copy(course, &course.root.join(page))?;
    }
    let pages: Vec<String> = package
        .0
        .keys()
        .filter(|path| path.ends_with(".md"))
        .cloned()
        .collect();
    for page in pages {
        let text = with_working_links(course, &mut package, &page)?;
        package.put(&page, text);
    }
    package.inside("polylings").write_zip(out, KIND)?;
    println!(
        "Wrote {}, with {} and no solutions.",
        out.display(),
        counted(lessons.len(), "lesson")
    );
    Ok(())
}

/// Adds the pictures that a page shows. A link to anything else that is not there becomes text.
fn with_working_links(course: &Course, package: &mut Package, page: &str) -> Result<String> {
    let mut text = package.text(page);
    let parser = Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter();
    let links = parser.filter_map(|(event, bytes)| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some((linked_path(page, &dest_url)?, bytes))
        }
        _ => None,
    });
    for (path, bytes) in Vec::from_iter(links).into_iter().rev() {
        if ends_with(&path, &PICTURES_AND_SAMPLES) {
            package.copy(course, &course.root.join(&path))?;
        }
        let label = text[bytes.clone()]
            .rsplit_once("](")
            .map(|it| it.0.replacen('[', "", 1));
        if let Some(label) = label.filter(|_| !package.0.contains_key(&path)) {
            text.replace_range(bytes, &label);
        }
    }
    Ok(text)
}

/// The file that a link on `page` leads to, as a path from the top of the course.
fn linked_path(page: &str, target: &str) -> Option<String> {
    let file = target
        .split(['#', '?'])
        .next()
        .filter(|file| !file.is_empty() && !file.contains(':'))?;
    let mut parts: Vec<&str> = page.split('/').collect();
    parts.pop();
    for part in file.split('/').filter(|part| !["", "."].contains(part)) {
        match part {
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
