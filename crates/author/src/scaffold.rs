//! Adds a lesson: a small one that works, with every part in its place.

use anyhow::{Result, ensure};
use checker::{Course, files};

use crate::generate;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../template/", $name))
    };
}

/// Where each part goes, and its text. `LESSON_ID` and `LESSON_NUMBER` are filled in, in both.
pub const PARTS: [(&str, &str); 9] = [
    ("exercises/LESSON_ID.md", template!("page.md")),
    ("solutions/LESSON_ID.rs", template!("solution.rs.txt")),
    ("solutions/second/LESSON_ID.rs", template!("second.rs.txt")),
    ("solutions/wrong/LESSON_ID.toml", template!("wrong.toml")),
    (
        "crates/course/lessons/LESSON_ID/lesson.toml",
        template!("lesson.toml"),
    ),
    (
        "crates/course/src/lessons/lLESSON_ID.rs",
        template!("probes.rs.txt"),
    ),
    (
        "crates/author/tests/claims/lLESSON_ID.rs",
        template!("claim.rs.txt"),
    ),
    ("crates/author/oracle/lLESSON_ID.py", template!("oracle.py")),
    (
        "crates/author/oracle/values/LESSON_ID.json",
        template!("values.json"),
    ),
];

pub fn new_lesson(course: Course, name: &str) -> Result<()> {
    let next = course.lessons.last().map_or(1, |last| last.number() + 1);
    let numbered = name
        .split_once('_')
        .and_then(|(number, name)| Some((number.parse().ok()?, name)));
    let (number, name): (usize, &str) = numbered.unwrap_or((next, name));
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    ensure!(
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(allowed)
            && !name.contains("__"),
        "{name:?} cannot name a lesson: start with a letter, and use a to z, digits and single `_`"
    );
    ensure!(
        (1..100).contains(&number),
        "lessons are numbered from 1 to 99"
    );
    for lesson in &course.lessons {
        ensure!(
            lesson.number() != number && lesson.name() != name,
            "there is a {} already",
            lesson.id
        );
    }
    let id = format!("{number:02}_{name}");
    let fill = |text: &str| {
        text.replace("LESSON_ID", &id)
            .replace("LESSON_NUMBER", &id[..2])
    };
    for (path, _) in PARTS {
        ensure!(
            !course.root.join(fill(path)).exists(),
            "{} exists already",
            fill(path)
        );
    }
    for (path, text) in PARTS {
        files::write(&course.root.join(fill(path)), fill(text))?;
        println!("Wrote {}", fill(path));
    }
    generate::renew(Course::open(&course.root)?, std::slice::from_ref(&id))?;
    println!(
        "\nEdit solutions/{id}.rs first, then `cargo xtask renew {id}`. See docs/authoring.md."
    );
    Ok(())
}
