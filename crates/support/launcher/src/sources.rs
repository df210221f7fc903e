//! Says which files are sources, for everything that has to notice a change in one.
//!
//! The checker's build script includes this file too.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// No program is built from the files in these folders.
const SKIPPED_FOLDERS: [&str; 2] = ["target", "tests"];

/// Whether the file is code, or data that code may include or read.
///
/// Its name is `stem.extension`, or for a template `stem.extension.txt`. That leaves out the lock
/// files, swap files and backups of editors, such as `.#loss.rs`, `.loss.rs.swp` and `loss.rs~`.
/// Pictures are left out too, since they are made from the sources. A lesson's data file may have
/// any name that is not a hidden file's or a backup's.
pub fn is_source(file: &Path) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let is_word = |text: &str| !text.is_empty() && text.chars().all(is_plain);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if is_lesson_data(file) {
        return !name.starts_with('.') && !name.ends_with('~') && !file.is_dir();
    }
    name.split_once('.').is_some_and(|(stem, extension)| {
        let extension = extension.trim_end_matches(".txt");
        is_word(stem) && extension.chars().all(char::is_alphanumeric) && extension != "svg"
    })
}

/// Whether `path` is in a folder `crates/lessons/NN_name/data`.
pub fn is_lesson_data(path: &Path) -> bool {
    path.ancestors().skip(1).any(|folder| {
        let lessons = folder.ancestors().nth(2);
        folder.ends_with("data") && lessons.is_some_and(|it| it.ends_with("crates/lessons"))
    })
}

/// The sources at or below `path`, sorted. It goes by their names, so a broken link is listed too.
pub fn sources_below(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    let is_skipped =
        || SKIPPED_FOLDERS.iter().any(|name| path.ends_with(name)) && !is_lesson_data(path);
    if is_source(path) {
        sources.push(path.into());
    } else if path.is_dir() && !is_skipped() {
        for entry in fs::read_dir(path)? {
            sources.extend(sources_below(&entry?.path())?);
        }
    }
    sources.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(sources)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_its_data_are_sources_and_nothing_else_is() {
        let folder = tempfile::tempdir().unwrap();
        let sources = [
            "Cargo.toml",
            "crates/lessons/40_tides/data/high water.2020.csv",
            "crates/lessons/40_tides/data/tests/levels",
            "page.rs.txt",
            "src/advice.toml",
            "src/lib.rs",
        ];
        let others = [
            "crates/lessons/40_tides/data/.DS_Store",
            "crates/lessons/40_tides/data/levels.csv~",
            "data/levels",
            "plot.svg",
            "src/.#lib.rs",
            "src/lib.rs.bak",
            "tests/all.rs",
        ];
        for name in sources.iter().chain(&others) {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let expected = sources.map(|name| folder.path().join(name));
        assert_eq!(sources_below(folder.path()).unwrap(), expected);
    }
}
