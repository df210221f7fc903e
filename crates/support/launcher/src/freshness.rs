//! Notices every change to a source file, by comparing it with a copy.
//!
//! Cargo decides by dates what to build again, but an archive or a restored backup can give a changed
//! file an old date. So a file that differs from its copy is given the present date. If no file
//! differs and none is missing, cargo is not called at all, which halves the time of most commands.

use std::{
    env,
    fs::{self, File},
    io,
    path::Path,
    time::SystemTime,
};

use crate::sources::sources_below;

const SOURCES: [&str; 5] = [".cargo", "Cargo.lock", "Cargo.toml", "crates", "xtask"];
/// The folder with the copies, in cargo's target folder.
const COPIES: &str = "polylings-sources";
/// The folder in it with a file for each program that was built since the last change.
const BUILT: &str = "built";
/// The file in it that lists the sources, so that a deleted one is noticed.
const LIST: &str = "list";

/// Gives the present date to each changed source of the course at `root`, which cargo builds in
/// `target`. If a source was changed, added or deleted, no program counts as built any more.
pub fn update_dates(root: &Path, target: &Path) -> io::Result<()> {
    let copies = target.join(COPIES);
    let (is_first_time, mut list) = (!copies.exists(), Vec::new());
    let update_copy = |name: &Path, content: &[u8]| {
        let _ = fs::remove_dir_all(copies.join(BUILT));
        let copy = copies.join(name);
        copy.parent().map(fs::create_dir_all).transpose()?;
        fs::write(copy, content)
    };
    let differs = |name: &Path, content: &[u8]| {
        !fs::read(copies.join(name)).is_ok_and(|copy| copy == content)
    };
    for place in SOURCES {
        for source in sources_below(&root.join(place))? {
            // Snapshots are large, and are read only when a program runs.
            if source.extension().is_none_or(|end| end != "snap")
                && let Ok(content) = fs::read(&source)
                && let Ok(name) = source.strip_prefix(root)
            {
                list.extend_from_slice(name.as_os_str().as_encoded_bytes());
                list.push(b'\n');
                if differs(name, &content) {
                    if !is_first_time {
                        let file = File::options().append(true).open(&source)?;
                        file.set_modified(SystemTime::now())?;
                    }
                    update_copy(name, &content)?;
                }
            }
        }
    }
    if differs(LIST.as_ref(), &list) {
        update_copy(LIST.as_ref(), &list)?;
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
    // When the compiler or its flags change, cargo builds the running program again. So that
    // program's date shows such a change.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_built_again_after_a_change_a_deletion_or_a_failure() {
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

        let module = root.join("crates/a/src");
        fs::create_dir_all(&module).unwrap();
        for name in ["one.rs", "two.rs"] {
            fs::write(module.join(name), "").unwrap();
        }
        assert!(builds() && !builds());
        fs::remove_file(module.join("one.rs")).unwrap();
        assert!(builds() && !builds());
        fs::remove_dir_all(root.join("crates/a")).unwrap();
        assert!(builds() && !builds());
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
