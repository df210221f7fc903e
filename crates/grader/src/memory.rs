//! Keeps each mark under a key of all that it depends on, so that nothing is graded twice.

use std::{collections::HashMap, env, fs, path::PathBuf};

use anyhow::Result;
use checker::Workbench;
use course::{Lesson, Part, Side};
use plumbing::files;
use xxhash_rust::xxh3::xxh3_128;

use crate::{
    marking::Marked,
    secret::{Secret, sha256},
};

pub struct Memory {
    folder: PathBuf,
    /// For each lesson, a digest of everything but the student's file.
    conditions: HashMap<String, String>,
}

impl Memory {
    pub fn new(
        folder: PathBuf,
        lessons: &[&Lesson],
        bench: &Workbench,
        secret: &Secret,
    ) -> Result<Self> {
        // Another build of the grader may judge differently.
        let own = env::current_exe()?.metadata()?;
        let shared = format!(
            "{} {:?} {} {}",
            own.len(),
            own.modified().ok(),
            bench.kit.key,
            bench.confinement.is_some()
        );
        let mut conditions = HashMap::new();
        for lesson in lessons {
            let mut all = format!("{shared} {}", secret.file_content());
            let solution = lesson.path(Part::Answer(Side::Solutions));
            for file in files::below(&lesson.path(Part::Folder))?
                .iter()
                .chain([&solution])
            {
                all += &format!(" {:x}", xxh3_128(&files::read(file)?));
            }
            conditions.insert(lesson.id.clone(), sha256(all));
        }
        Ok(Self { folder, conditions })
    }

    fn path(&self, lesson: &Lesson, source: &str) -> PathBuf {
        self.folder
            .join(sha256(format!("{}{source}", self.conditions[&lesson.id])))
    }

    /// A damaged mark is as good as none.
    pub fn recall(&self, lesson: &Lesson, source: &str) -> Option<Marked> {
        let text = fs::read_to_string(self.path(lesson, source)).ok()?;
        serde_json::from_str(&text).ok()
    }

    pub fn keep(&self, lesson: &Lesson, source: &str, marked: &Marked) -> Result<()> {
        files::write(&self.path(lesson, source), serde_json::to_string(marked)?)
    }
}
