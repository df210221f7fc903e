//! Whether a program is built from the sources as they are. Cargo would tell, but starting it a
//! second time would double the wait for most commands.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// A note of the files that a program was last built from, and of their times.
pub struct Stamp<'a> {
    root: &'a Path,
    /// The program that asks. Cargo builds it anew when the compiler or its flags change.
    launcher: &'a Path,
    program: &'a Path,
    file: PathBuf,
}

impl<'a> Stamp<'a> {
    pub fn of(root: &'a Path, launcher: &'a Path, program: &'a Path) -> Self {
        let file = program.with_extension("stamp");
        Self {
            root,
            launcher,
            program,
            file,
        }
    }

    pub fn is_fresh(&self) -> bool {
        let noted = fs::read_to_string(&self.file);
        noted.is_ok_and(|noted| self.sources().is_ok_and(|it| noted == self.note(&it)))
    }

    pub fn renew_by(&self, build: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let started = File::create(&self.file)?.metadata()?.modified()?;
        build()?;
        // A file that was saved during the build may not be in it.
        match self.sources() {
            Ok(sources) if sources.iter().all(|it| modified(it) < Some(started)) => {
                fs::write(&self.file, self.note(&sources))
            }
            _ => Ok(()),
        }
    }

    fn sources(&self) -> io::Result<Vec<PathBuf>> {
        let rule = fs::read_to_string(self.program.with_extension("d"))?;
        let mut sources = prerequisites(&rule);
        let mut packages = vec![self.root.into(), self.root.join("xtask")];
        for entry in fs::read_dir(self.root.join("crates"))? {
            packages.push(entry?.path());
        }
        sources.extend(packages.iter().map(|folder| folder.join("Cargo.toml")));
        sources.extend(["Cargo.lock", ".cargo/config.toml"].map(|file| self.root.join(file)));
        Ok(sources)
    }

    fn note(&self, sources: &[PathBuf]) -> String {
        let files = sources.iter().map(PathBuf::as_path);
        let files = files.chain([self.launcher, self.program]);
        files
            .map(|it| format!("{it:?} {:?}\n", modified(it)))
            .collect()
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

/// The files in cargo's rule for `make`, in which a backslash escapes a space.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.trim_end().replace("\\ ", "\0");
    let files = rule.split(' ').skip(1);
    files.map(|file| file.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn any_change_calls_for_a_build() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("my course");
        fs::create_dir_all(root.join("crates/a")).unwrap();
        let files = [
            "launcher",
            "xtask",
            "main.rs",
            "crates/a/Cargo.toml",
            "Cargo.lock",
        ];
        let files = files.map(|file| root.join(file));
        let save = |file: &Path, seconds| {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            File::create(file).unwrap().set_modified(time)
        };
        let [launcher, xtask, source, ..] = &files;
        let escaped = |file: &Path| file.display().to_string().replace(' ', "\\ ");
        let rule = format!("{}: {}\n", escaped(xtask), escaped(source));
        fs::write(xtask.with_extension("d"), rule).unwrap();
        files.iter().for_each(|file| save(file, 1000).unwrap());

        let stamp = Stamp::of(&root, launcher, xtask);
        for file in &files {
            assert!(!stamp.is_fresh(), "before {file:?}");
            stamp.renew_by(|| Ok(())).unwrap();
            assert!(stamp.is_fresh());
            save(file, 999).unwrap();
        }
        assert!(stamp.renew_by(|| Err(io::Error::other("failed"))).is_err());
        assert!(!stamp.is_fresh());
        stamp
            .renew_by(|| fs::write(source, "saved meanwhile"))
            .unwrap();
        assert!(!stamp.is_fresh());
    }
}
