//! A cut-down copy of the course that builds by itself, and the zip that it goes into.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Cursor, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use course::Course;
use plumbing::files;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

/// Files by their paths, which have `/` between their parts.
#[derive(Default)]
pub struct Package(pub BTreeMap<String, Vec<u8>>);

impl Package {
    /// Copies a file or a folder of the course, if it is there.
    pub fn copy(&mut self, course: &Course, path: &Path) -> Result<()> {
        for file in files::below(path)?.iter().filter(|file| file.exists()) {
            let name = file
                .strip_prefix(&course.root)?
                .to_string_lossy()
                .replace('\\', "/");
            self.put(&name, files::read(file)?);
        }
        Ok(())
    }

    pub fn put(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), content.into());
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8_lossy(&self.0[path]).into()
    }

    /// Moves every file into `folder`.
    pub fn inside(self, folder: &str) -> Self {
        Self(
            self.0
                .into_iter()
                .map(|(path, content)| (format!("{folder}/{path}"), content))
                .collect(),
        )
    }

    /// `kind` goes into the zip's comment, where [`ensure_replaceable`] looks for it.
    pub fn write_zip(&self, path: &Path, kind: &str) -> Result<()> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(kind)?;
        for (name, content) in &self.0 {
            let mode = if content.starts_with(b"#!/") {
                0o755
            } else {
                0o644
            };
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(content)?;
        }
        files::write(&std::path::absolute(path)?, zip.finish()?.into_inner())
    }
}

/// So that a slip of the keyboard cannot replace anything but an earlier zip of this `kind`.
pub fn ensure_replaceable(path: &Path, kind: &str) -> Result<()> {
    let is_zip = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("zip"));
    ensure!(
        is_zip,
        "`--out` names the zip to write, so it has to end in `.zip`"
    );
    ensure!(
        !path.exists() || is_of_kind(path, kind),
        "{} is not a {kind}, so it stays as it is: choose another `--out`",
        path.display()
    );
    Ok(())
}

/// Whether `path` is a zip that [`Package::write_zip`] wrote with this `kind`.
pub fn is_of_kind(path: &Path, kind: &str) -> bool {
    let zip = File::open(path)
        .ok()
        .and_then(|it| ZipArchive::new(it).ok());
    zip.is_some_and(|zip| zip.comment() == kind.as_bytes())
}
