//! Adds a small lesson that already works, for an author to change.

use anyhow::{Result, ensure};
use course::{Course, Part, Side};
use plumbing::files;

use crate::generate;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../template/", $name))
    };
}

/// The files that an author writes, each with the text that it starts with. `LESSON_ID` and
/// `LESSON_NUMBER` in that text are replaced.
pub const PARTS: [(Part, &str); 11] = [
    (Part::Page, template!("page.md")),
    (Part::Settings, template!("lesson.toml")),
    (Part::Probes, template!("probes.rs.txt")),
    (Part::Laws, template!("laws.rs.txt")),
    (Part::Illustrations, template!("illustrations.rs.txt")),
    (Part::Answer(Side::Solutions), template!("solution.rs.txt")),
    (Part::Second, template!("second.rs.txt")),
    (Part::Wrong, template!("wrong.toml")),
    (Part::Claims, template!("claim.rs.txt")),
    (Part::Oracle, template!("oracle.py")),
    (Part::OracleValues, template!("values.json")),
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
    ensure!(number < 100, "lessons are numbered from 0 to 99");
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
    for (part, _) in PARTS {
        ensure!(
            !course.root.join(part.of(&id)).exists(),
            "{} exists already",
            part.of(&id)
        );
    }
    for (part, text) in PARTS {
        files::write(&course.root.join(part.of(&id)), fill(text))?;
        println!("Wrote {}", part.of(&id));
    }
    generate::renew(Course::open(&course.root)?, std::slice::from_ref(&id))?;
    println!(
        "\nEdit solutions/{id}.rs first, then `cargo xtask renew {id}`. See docs/authoring.md."
    );
    Ok(())
}
