//! Makes cargo notice every change to a source file.
//!
//! Cargo decides by dates what to build again, but an archive or a restored backup can give a changed
//! file an old date. So a copy of each source is kept, and a file that differs gets the present date.

use std::{
    fs::{self, File},
    io,
    path::Path,
    time::SystemTime,
};

/// Cargo reads manifests anew each time, and the others are not compiled.
const IGNORED_EXTENSIONS: [&str; 3] = ["toml", "snap", "svg"];

/// For the course at `root`, which cargo builds in `target`.
pub fn update_dates(root: &Path, target: &Path) -> io::Result<()> {
    let copies = target.join("polylings-sources");
    let is_first_time = !copies.exists();
    for folder in ["crates", "xtask"] {
        update(&root.join(folder), &copies.join(folder), is_first_time)?;
    }
    Ok(())
}

fn update(folder: &Path, copies: &Path, is_first_time: bool) -> io::Result<()> {
    fs::create_dir_all(copies)?;
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, copy) = (entry.path(), copies.join(entry.file_name()));
        let is_ignored = IGNORED_EXTENSIONS
            .iter()
            .any(|it| path.extension() == Some(it.as_ref()));
        if entry.file_type()?.is_dir() && !path.ends_with("tests") {
            update(&path, &copy, is_first_time)?;
        } else if is_source(&path)
            && !is_ignored
            && let Ok(content) = fs::read(&path)
            && fs::read(&copy).ok().as_ref() != Some(&content)
        {
            if !is_first_time {
                File::options()
                    .append(true)
                    .open(&path)?
                    .set_modified(SystemTime::now())?;
            }
            fs::write(copy, content)?;
        }
    }
    Ok(())
}

/// Whether the file has a name of the form `stem.extension`. The lock files, swap files and
/// backups that editors leave, such as `.#loss.rs`, `.loss.rs.swp` and `loss.rs~`, do not.
pub fn is_source(file: &Path) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let is_word = |text: &str| !text.is_empty() && text.chars().all(is_plain);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.split_once('.').is_some_and(|(stem, extension)| {
        is_word(stem) && extension.chars().all(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_whose_content_has_changed_gets_a_new_date() {
        let folder = tempfile::tempdir().unwrap();
        let (root, target) = (folder.path(), folder.path().join("target"));
        fs::create_dir_all(root.join("crates/a/src")).unwrap();
        let names = [
            "same.rs",
            "changed.rs",
            "new.rs",
            "changed.rs~",
            ".changed.rs.swp",
        ];
        let files = names.map(|name| root.join("crates/a/src").join(name));
        let save = |file: &Path, text: &str| {
            fs::write(file, text).unwrap();
            let file = File::options().append(true).open(file).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        };
        let is_new =
            |file: &Path| file.metadata().unwrap().modified().unwrap() > SystemTime::UNIX_EPOCH;
        files[..2].iter().for_each(|file| save(file, "before"));
        update_dates(root, &target).unwrap();
        files[1..].iter().for_each(|file| save(file, "after!"));
        update_dates(root, &target).unwrap();
        assert_eq!(
            files.each_ref().map(|file| is_new(file)),
            [false, true, true, false, false]
        );
    }
}
