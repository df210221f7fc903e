//! The files that list every lesson.

use anyhow::{Context, Result};
use checker::{Course, Lesson, files};

use crate::generate::Generated;

const BEGIN: &str = "Renewed by `cargo xtask renew`, down to the next empty line.\n";

pub fn indexes(course: &Course) -> Result<Vec<Generated>> {
    let lines =
        |line: &dyn Fn(&Lesson) -> String| course.lessons.iter().map(line).collect::<String>();
    let bin = |name: &str, path: &str| {
        format!("    {{ name = \"{name}\", path = \"{path}.rs\", test = false, doc = false }},\n")
    };
    let exercises = lines(&|Lesson { id, .. }| bin(id, id));
    let solutions = lines(&|Lesson { id, .. }| {
        let second = format!("second/{id}");
        let written = course.root.join(format!("solutions/{second}.rs")).exists();
        let second = written.then(|| bin(&format!("{id}_second"), &second));
        bin(&format!("{id}_solution"), id) + &second.unwrap_or_default()
    });
    let modules =
        |visibility: &str| lines(&|lesson| format!("{visibility}mod {};\n", lesson.module()));
    [
        ("exercises/Cargo.toml", format!("bin = [\n{exercises}]\n")),
        ("solutions/Cargo.toml", format!("bin = [\n{solutions}]\n")),
        ("crates/course/src/lessons/mod.rs", modules("pub ")),
        ("crates/author/tests/claims/main.rs", modules("")),
    ]
    .into_iter()
    .map(|(file, list)| {
        let path = course.root.join(file);
        let text = files::read_text(&path)?;
        let (before, rest) = text
            .split_once(BEGIN)
            .with_context(|| format!("{file} lacks: {BEGIN}"))?;
        let after = rest.find("\n\n").map_or("", |end| &rest[end + 1..]);
        Ok(Generated::text(
            path,
            format!("{before}{BEGIN}{list}{after}"),
        ))
    })
    .collect()
}
