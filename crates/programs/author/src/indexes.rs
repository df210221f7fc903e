//! The generated files that belong to no single lesson: cargo's lists of lessons, and the sheet.

use anyhow::Result;
use course::{Course, Part, Side, layout};
use plumbing::files;
use toml_edit::{Array, DocumentMut, InlineTable, Value};

use crate::{generate::Generated, sheet::Sheet};

pub fn indexes(course: &Course) -> Result<Vec<Generated>> {
    let exercise = [("", Part::Answer(Side::Exercises))];
    let solutions = [
        ("_solution", Part::Answer(Side::Solutions)),
        ("_second", Part::Second),
    ];
    Ok(vec![
        manifest(course, Side::Exercises, &exercise)?,
        manifest(course, Side::Solutions, &solutions)?,
        Sheet::load(course)?.page(course)?,
    ])
}

/// With a binary for each of `parts` of each lesson, named with the suffix.
fn manifest(course: &Course, side: Side, parts: &[(&str, Part)]) -> Result<Generated> {
    let mut binaries = Array::new();
    for lesson in &course.lessons {
        let id = &lesson.id;
        for (suffix, part) in parts {
            let mut binary = InlineTable::from_iter([
                ("name", Value::from(format!("{id}{suffix}"))),
                ("path", part.of(id)[side.folder().len() + 1..].into()),
                ("test", false.into()),
                ("doc", false.into()),
            ]);
            if side == Side::Exercises && lesson.is_warm_up() {
                let features = Array::from_iter([layout::WARM_UP_FEATURE]);
                binary.insert("required-features", features.into());
            }
            binaries.push_formatted(Value::from(binary).decorated("\n    ", ""));
        }
    }
    binaries.set_trailing_comma(true);
    binaries.set_trailing("\n");
    let path = course.manifest(side);
    let mut manifest: DocumentMut = files::read_text(&path)?.parse()?;
    manifest["bin"] = toml_edit::value(binaries);
    Ok(Generated::text(path, manifest.to_string()))
}
