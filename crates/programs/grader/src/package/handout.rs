//! `cargo xtask handout`: the course as students get it.

use std::path::Path;

use anyhow::Result;
use course::{Appendix, Course, Part, Side, layout};
use plumbing::files;
use toml_edit::DocumentMut;

use super::{
    archive::{Package, ensure_replaceable},
    links::follow_links,
};
use crate::{
    base::text::counted,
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
/// With the appendices. The other pages are for instructors and authors, and some quote answers.
const FOR_STUDENTS: [&str; 4] = [
    ".devcontainer/devcontainer.json",
    "docs/lab.md",
    "docs/learning.md",
    "docs/setup.md",
];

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
    let is_default = lessons.is_empty() && assignment.is_none();
    let lessons = match settings.as_ref().map(Settings::lessons) {
        Some(set) if lessons.is_empty() && !set.is_empty() => set,
        _ => course.assigned(lessons)?,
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
    for file in FOR_STUDENTS {
        package.copy(course, &course.root.join(file))?;
    }
    let has_last_lesson = lessons.iter().any(|lesson| course.ends_with(lesson));
    for appendix in course.appendices() {
        if appendix != Appendix::ENDING || has_last_lesson {
            package.copy(course, &course.root.join(appendix.page()))?;
        }
    }
    for warning in follow_links(course, &mut package)? {
        eprintln!("{warning}");
    }
    package.inside("polylings").write_zip(out, KIND)?;
    println!(
        "Wrote {}, with {} and no solutions.",
        out.display(),
        counted(lessons.len(), "lesson")
    );
    for lesson in &course.lessons {
        if is_default && lesson.assigned_only_by_name {
            let id = &lesson.id;
            println!("{id} is left out. To hand it out, include it in `--lessons`.");
        }
    }
    Ok(())
}
