//! Sets up a handout that was just unpacked.

use std::fs;

use anyhow::Result;
use plumbing::files;

use crate::{
    course::Course,
    layout::{self, Part, Side},
    lesson::Lesson,
};

impl Course {
    /// Finishes the unpacking of a handout, and does nothing at other times. Returns the ids of
    /// answers whose lessons came with an earlier handout that this one cannot check.
    ///
    /// Unpacking replaces files, so the zip holds no answer files and no list of them.
    pub fn finish_unpacking(&self) -> Result<Vec<String>> {
        let waiting = self.root.join(layout::UNPACKED_MANIFEST);
        if !waiting.exists() {
            return Ok(Vec::new());
        }
        let _lock = files::lock(&self.state_folder().join("unpacking.lock"))?;
        if !waiting.exists() {
            return Ok(Vec::new());
        }
        for lesson in &self.lessons {
            self.place_starter(lesson)?;
        }
        self.place_questions()?;
        let mut ids = self.answered_ids()?;
        let mut manifest = files::read_text(&waiting)?;
        for id in &ids {
            manifest += &format!(
                "\n[[bin]]\nname = \"{id}\"\npath = \"{id}.rs\"\ntest = false\ndoc = false\n"
            );
            if layout::is_warm_up(id) {
                manifest += &format!("required-features = [\"{}\"]\n", layout::WARM_UP_FEATURE);
            }
        }
        files::write(&self.manifest(Side::Exercises), manifest)?;
        files::remove(&waiting)?;
        ids.retain(|id| self.lessons.iter().all(|lesson| lesson.id != *id));
        Ok(ids)
    }

    /// Writes the starter, unless that would replace something of the learner's.
    fn place_starter(&self, lesson: &Lesson) -> Result<()> {
        let answer = lesson.path(Part::Answer(Side::Exercises));
        let earlier = self.earlier_starters(lesson);
        if answer.symlink_metadata().is_ok() {
            let answer = fs::read(&answer).ok();
            let is_answer = |path| answer.is_some() && fs::read(path).ok() == answer;
            if !earlier.iter().any(is_answer) {
                return Ok(());
            }
        }
        let starter = lesson.read(Part::Starter)?;
        files::write(&answer, &starter)?;
        files::write(&earlier[0], &starter)
    }

    fn place_questions(&self) -> Result<()> {
        for blank in files::entries(&self.root.join(layout::QUESTIONS)).unwrap_or_default() {
            let exercises = self.root.join(Side::Exercises.folder());
            let answers = exercises.join(blank.file_name().unwrap_or_default());
            if answers.symlink_metadata().is_err() {
                files::write(&answers, files::read(&blank)?)?;
            }
        }
        Ok(())
    }

    /// The lessons that have a page and an answer in `exercises/`.
    fn answered_ids(&self) -> Result<Vec<String>> {
        let files = files::entries(&self.root.join(Side::Exercises.folder()))?;
        let pages = files
            .iter()
            .filter(|path| path.extension().is_some_and(|end| end == "md"));
        // A learner's copy, such as `02_fit_cubic (1).md`, does not have a valid name for a binary.
        let is_id = |id: &&str| {
            id.starts_with(|c: char| c.is_ascii_digit())
                && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let answered = pages.filter(|page| page.with_extension("rs").is_file());
        let ids = answered.filter_map(|page| page.file_stem()?.to_str().filter(is_id));
        Ok(ids.map(String::from).collect())
    }
}
