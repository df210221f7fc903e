//! What a learner reads during the first build.

use std::{fs, io, path::Path};

use crate::parts::{LESSONS, Part, Side, is_warm_up};

/// The start of the page of the lesson to begin with, and what to do next.
pub fn first_lesson(root: &Path) -> io::Result<String> {
    let folders = fs::read_dir(root.join(LESSONS))?.flatten();
    let ids = folders.filter_map(|folder| folder.file_name().into_string().ok());
    let mut ids = Vec::from_iter(ids.filter(|id| root.join(Part::Settings.of(id)).is_file()));
    ids.sort();
    let id = where_to_begin(root, &ids);
    let id = id.ok_or_else(|| io::Error::other("this course has no lessons"))?;
    let (page, answer) = (Part::Page.of(id), Part::Answer(Side::Exercises).of(id));
    // In a handout, `xtask` writes the answer files, but it takes minutes to build.
    if root.join(&answer).symlink_metadata().is_err() {
        fs::write(
            root.join(&answer),
            fs::read(root.join(Part::Starter.of(id)))?,
        )?;
    }
    let text = fs::read_to_string(root.join(&page)).unwrap_or_default();
    Ok(format!(
        "{}\n\nRead on in {page}, and write your answer in\n{answer}. Meanwhile the libraries are \
         built, which takes a\nminute or two, and only this once.\n",
        opening(&text)
    ))
}

/// The first lesson for a newcomer. Nothing can be checked yet, so someone who has edited a lesson
/// after the warm-up gets the first such lesson that they have not edited.
fn where_to_begin<'a>(root: &Path, ids: &'a [String]) -> Option<&'a String> {
    let is_edited = |id: &&String| {
        let read = |part: Part| fs::read(root.join(part.of(id))).ok();
        read(Part::Answer(Side::Exercises)).is_some_and(|it| Some(it) != read(Part::Starter))
    };
    let mut later = ids.iter().filter(|id| !is_warm_up(id));
    match later.clone().any(|id| is_edited(&id)) {
        true => later.find(|id| !is_edited(id)).or(ids.last()),
        false => ids.first(),
    }
}

/// A page's title and its first section, in lines that fit a terminal.
fn opening(page: &str) -> String {
    const WIDTH: usize = 78;
    let sections: Vec<&str> = page.split("\n## ").take(2).collect();
    let text = sections.join("\n").replace(['*', '#'], "");
    let mut lines = Vec::new();
    for paragraph in text.split("\n\n") {
        let mut line = String::new();
        for word in paragraph.split_whitespace() {
            if line.chars().count() + word.chars().count() > WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            line += word;
            line += " ";
        }
        lines.extend([line, String::new()]);
    }
    let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    lines.join("\n").trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_shows_the_first_lesson_and_replaces_no_answer() {
        let folder = tempfile::tempdir().unwrap();
        let path = |part: Part, id| folder.path().join(part.of(id));
        for id in ["06_b", "05_a"] {
            for part in [Part::Settings, Part::Starter, Part::Page] {
                fs::create_dir_all(path(part, id).parent().unwrap()).unwrap();
                let idea = "a *word* ".repeat(30);
                let page = format!("# {id}\n\n## The idea\n\n{idea}\n\n## Questions\n\nYes.\n");
                fs::write(path(part, id), page).unwrap();
            }
        }
        let shown = first_lesson(folder.path()).unwrap();
        assert!(shown.starts_with("05_a\n\nThe idea\n\na word a") && !shown.contains("Yes"));
        assert!(shown.lines().all(|line| line.len() <= 80), "{shown}");

        let answer = path(Part::Answer(Side::Exercises), "05_a");
        assert!(answer.exists());
        fs::write(&answer, "mine").unwrap();
        first_lesson(folder.path()).unwrap();
        assert_eq!(fs::read(answer).unwrap(), b"mine");
    }

    #[test]
    fn only_a_newcomer_begins_with_the_warm_up() {
        let folder = tempfile::tempdir().unwrap();
        let write = |part: Part, id: &str, text: &str| {
            let path = folder.path().join(part.of(id));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        let ids = ["00_a", "01_b", "02_c"].map(String::from);
        ids.iter().for_each(|id| write(Part::Starter, id, "todo"));
        for (id, answer, shown) in [
            ("01_b", "todo", "00_a"),
            ("00_a", "mine", "00_a"),
            ("00_a", "todo", "00_a"),
            ("01_b", "mine", "02_c"),
            ("02_c", "mine", "02_c"),
        ] {
            write(Part::Answer(Side::Exercises), id, answer);
            assert_eq!(where_to_begin(folder.path(), &ids).unwrap(), shown);
        }
    }
}
