//! Notices every change to a source file, by comparing it with a copy.
//!
//! Cargo decides by dates what to build again, but an archive or a restored backup can give a changed
//! file an old date. So a file that differs from its copy is given the present date. If no file
//! differs, cargo is not called at all, which halves the time of most commands.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

const SOURCES: [&str; 5] = [".cargo", "Cargo.lock", "Cargo.toml", "crates", "xtask"];
/// The folder with the copies, in cargo's target folder.
const COPIES: &str = "polylings-sources";
/// The folder in it with a file for each program that was built since the last change.
const BUILT: &str = "built";

/// For the course at `root`, which cargo builds in `target`.
pub fn update_dates(root: &Path, target: &Path) -> io::Result<()> {
    let copies = target.join(COPIES);
    let (is_first_time, mut changed) = (!copies.exists(), Vec::new());
    for name in SOURCES {
        find_changes(root.join(name), copies.join(name), &mut changed)?;
    }
    for (source, copy, content) in changed {
        let _ = fs::remove_dir_all(copies.join(BUILT));
        if !is_first_time {
            let file = File::options().append(true).open(source)?;
            file.set_modified(SystemTime::now())?;
        }
        copy.parent().map(fs::create_dir_all).transpose()?;
        fs::write(copy, content)?;
    }
    Ok(())
}

/// Calls `build`, unless `program` was built by it after the last change.
pub(crate) fn unless_built(
    root: &Path,
    program: &Path,
    build: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let target = program.ancestors().nth(2).unwrap_or(root);
    update_dates(root, target)?;
    let built = target.join(COPIES).join(BUILT);
    let marker = built.join(program.file_name().unwrap_or_default());
    // Cargo builds the running program again when the compiler or its flags change.
    let programs = [program.to_owned(), env::current_exe()?];
    let dates = || {
        format!(
            "{:?}",
            programs
                .each_ref()
                .map(|it| it.metadata().and_then(|it| it.modified()))
        )
    };
    if fs::read_to_string(&marker).ok() != Some(dates()) {
        build()?;
        fs::create_dir_all(built)?;
        fs::write(marker, dates())?;
    }
    Ok(())
}

/// Adds each file at or below `source` that differs from its copy, with that copy and its content.
fn find_changes(
    source: PathBuf,
    copy: PathBuf,
    changed: &mut Vec<(PathBuf, PathBuf, Vec<u8>)>,
) -> io::Result<()> {
    let is_picture_or_snapshot = source
        .extension()
        .is_some_and(|it| it == "snap" || it == "svg");
    if is_source(&source) {
        if !is_picture_or_snapshot
            && let Ok(content) = fs::read(&source)
            && fs::read(&copy).ok().as_ref() != Some(&content)
        {
            changed.push((source, copy, content));
        }
    } else if source.is_dir() && !source.ends_with("tests") && !source.ends_with("target") {
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            find_changes(entry.path(), copy.join(entry.file_name()), changed)?;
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
    fn a_program_is_built_again_after_a_change_or_a_failure() {
        let folder = tempfile::tempdir().unwrap();
        let (root, program) = (folder.path(), folder.path().join("target/debug/xtask"));
        fs::create_dir_all(program.parent().unwrap()).unwrap();
        let builds = || {
            let mut was_called = false;
            let build = || {
                was_called = true;
                fs::write(&program, "")
            };
            unless_built(root, &program, build).unwrap();
            was_called
        };
        assert!(builds() && !builds());
        fs::write(root.join("Cargo.lock"), "changed").unwrap();
        assert!(unless_built(root, &program, || Err(io::Error::other("failed"))).is_err());
        assert!(builds() && !builds());
        fs::remove_file(&program).unwrap();
        assert!(builds());
    }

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
