//! Keeps a judgement with all that it depends on, so that nothing is judged twice.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Lines},
    path::{Path, PathBuf},
};

use anyhow::Result;
use course::{Lesson, Part};
use plumbing::{Digest, files};
use serde::{Deserialize, Serialize};

use crate::{Judgement, Picture, Verdict, Workbench};

/// A digest of all that a judgement depends on, but for the answer. `more` is the caller's part.
pub fn conditions(bench: &Workbench, lesson: &Lesson, more: &[u8]) -> Result<String> {
    let mut digest = Digest::default();
    digest.add(env!("CHECKER_VERSION"));
    digest.add(&bench.kit.key);
    digest.add([u8::from(bench.confinement.is_some())]);
    digest.add(more);
    for file in files::entries(&lesson.path(Part::Folder))? {
        if file.extension().is_none_or(|end| end != "svg") {
            digest.add_files(&file)?;
        }
    }
    Ok(digest.key())
}

/// The place for the judgement of one answer.
pub struct Memo<'a> {
    pub path: PathBuf,
    pub conditions: &'a str,
    pub source: &'a [u8],
}

/// The first line of the file. The pictures are on the second, since few readers need them.
#[derive(Serialize, Deserialize)]
struct Head {
    conditions: String,
    /// In full: a hash could be made to collide with that of another student's answer.
    source: String,
    by_accident: bool,
    verdict: Verdict,
}

impl Memo<'_> {
    /// One that is damaged, or that came about by accident, is as good as none.
    pub fn verdict(&self) -> Option<Verdict> {
        self.holding(&lines(&self.path).ok()?.next()?.ok()?)
    }

    pub fn recall(&self) -> Option<Judgement> {
        let mut lines = lines(&self.path).ok()?.map_while(Result::ok);
        let verdict = self.holding(&lines.next()?)?;
        Some(Judgement {
            pictures: serde_json::from_str(&lines.next()?).ok()?,
            ..verdict.into()
        })
    }

    fn holding(&self, head: &str) -> Option<Verdict> {
        let head: Head = serde_json::from_str(head).ok()?;
        let holds = head.conditions == self.conditions
            && head.source == String::from_utf8_lossy(self.source)
            && !head.by_accident;
        holds.then_some(head.verdict)
    }

    pub fn keep(&self, judgement: &Judgement) -> Result<()> {
        let head = serde_json::to_string(&Head {
            conditions: self.conditions.into(),
            source: String::from_utf8_lossy(self.source).into(),
            by_accident: judgement.by_accident,
            verdict: judgement.verdict.clone(),
        })?;
        let pictures = serde_json::to_string(&judgement.pictures)?;
        files::write(&self.path, format!("{head}\n{pictures}\n"))
    }
}

fn lines(path: &Path) -> io::Result<Lines<BufReader<File>>> {
    Ok(BufReader::new(File::open(path)?).lines())
}

pub(crate) fn pictures_in(path: &Path) -> Result<Vec<Picture>> {
    let text = files::read_text(path)?;
    Ok(serde_json::from_str(
        text.lines().nth(1).unwrap_or_default(),
    )?)
}
