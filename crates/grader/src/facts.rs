//! The facts in an assignment's folder, and what one run adds to them.

use std::{collections::HashMap, fs, path::Path};

use anyhow::{Result, bail};
use cli::instructor::Grade;
use course::{Course, Lesson};
use plumbing::files;

use crate::{
    archive::Archive,
    history::{History, Previous},
    intake::{Export, Owner, Platform, owners},
    marks::{self, Sheet},
    results::Results,
    roster::Roster,
    secret::sha256,
    settings::{self, Settings},
    students::enrol,
    text::{file_name, line},
    upgrade::OldBook,
};

pub const DETAILS: &str = "grades.json";
pub const HISTORY: &str = "history.json";

pub struct Facts<'a> {
    pub settings: Settings<'a>,
    pub roster: Option<Roster>,
    pub archive: Archive,
    pub sheets: Vec<Sheet>,
    pub previous: Previous,
    pub notices: Vec<String>,
    /// The lessons before this run's options.
    lessons_so_far: Vec<&'a Lesson>,
    old_book: Option<OldBook>,
}

impl<'a> Facts<'a> {
    /// Reads and checks all but the new export, and writes nothing.
    pub fn read(course: &'a Course, options: &Grade) -> Result<Self> {
        let folder = &options.out;
        let previous = Previous::read(&folder.join(DETAILS))?;
        let old_book = OldBook::of(&previous)?;
        let mut settings = Settings::read(course, &folder.join(settings::FILE))?;
        if let Some(old) = old_book.as_ref().filter(|_| settings.tasks.is_empty()) {
            old.settle(course, &mut settings)?;
        }
        let lessons_so_far = settings.lessons();
        settings.apply(course, options)?;

        let column = settings.grade_column.as_deref();
        let kept = settings.roster.as_ref().map(|path| folder.join(path));
        let roster = options.roster.as_ref().or(kept.as_ref());
        let mut roster = roster.map(|path| Roster::read(path, column)).transpose()?;
        if let Some(roster) = &mut roster {
            let copies = files::below(&folder.join("rosters"))?;
            let earlier = copies.iter().flat_map(|path| Roster::read(path, column));
            earlier.for_each(|earlier| roster.remember(earlier));
        }
        let mut notices = Vec::new();
        Ok(Self {
            roster,
            archive: Archive::open(folder)?,
            sheets: Sheet::read_all(folder, &mut notices)?,
            settings,
            previous,
            notices,
            lessons_so_far,
            old_book,
        })
    }

    /// Adds the run's export, roster and options, or refuses and adds none of them.
    pub fn add(
        &mut self,
        course: &Course,
        options: &Grade,
        results: &Results,
        scratch: &Path,
    ) -> Result<()> {
        let folder = &results.folder;
        self.upgrade(course, results)?;
        let mut place = self.archive.exports.len().checked_sub(1);
        if let Some(path) = &options.path {
            let (export, texts) = Export::read(path, folder, &course.lessons, scratch)?;
            // Lessons may be added to an assignment, but a whole other set is another one.
            let mut lessons = self.settings.lessons();
            if !lessons
                .iter()
                .any(|new| self.lessons_so_far.iter().any(|old| old.id == new.id))
            {
                lessons.clear();
            }
            lessons.extend(&self.lessons_so_far);
            if !options.same_assignment
                && let Some(why) = self.archive.mismatch(&export, course, &lessons)?
            {
                bail!(
                    "{} looks like another assignment's export than those in {}: {}. \
                     Give it a folder of its own with `--out`, or add it here with `--same-assignment`",
                    path.display(),
                    options.out.display(),
                    line(&why)
                );
            }
            place = Some(self.archive.add(export, &texts)?);
        }
        if let Some(path) = &options.roster {
            self.keep_roster(path, folder)?;
        }
        // A worksheet that is only kept here is older than the export.
        let is_edited = self
            .settings
            .roster
            .as_ref()
            .is_some_and(|path| !path.starts_with("rosters/"));
        if let Some(place) = place.filter(|_| options.roster.is_some() || is_edited) {
            self.date_uploads(place)?;
        }
        files::create_folder(&folder.join(marks::FOLDER))?;
        self.settings.save(course, &folder.join(settings::FILE))
    }

    fn upgrade(&mut self, course: &Course, results: &Results) -> Result<()> {
        let Some(old) = self.old_book.take() else {
            return Ok(());
        };
        // It is the worksheet as it was given, with the grades in it.
        let filled = results.folder.join("moodle.csv");
        if self.roster.is_none()
            && let Ok(roster) = Roster::read(&filled, self.settings.grade_column.as_deref())
        {
            self.roster = Some(roster);
            self.keep_roster(&filled, &results.folder)?;
        }
        if self.archive.exports.is_empty() {
            let mut history = History::default();
            old.remember(&mut history);
            history.save(&results.state(HISTORY))?;
            let (export, texts) = old.export(course, &results.folder)?;
            self.archive.add(export, &texts)?;
            let _ = fs::remove_dir_all(results.state("marks"));
        }
        Ok(())
    }

    /// Under a name that no other roster has, so that none is written over.
    fn keep_roster(&mut self, path: &Path, folder: &Path) -> Result<()> {
        let bytes = files::read(path)?;
        let stem = file_name(
            &path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .replace(' ', "_"),
            false,
        );
        let copy = format!("rosters/{stem}-{:.8}.csv", sha256(&bytes));
        if !folder.join(&copy).exists() {
            files::write(&folder.join(&copy), bytes)?;
        }
        self.settings.roster = Some(copy);
        Ok(())
    }

    fn date_uploads(&mut self, place: usize) -> Result<()> {
        let Some(roster) = self
            .roster
            .as_ref()
            .filter(|roster| roster.platform == Platform::Moodle)
        else {
            return Ok(());
        };
        let owners = self.owners();
        let mut stamps = HashMap::new();
        for student in enrol(&owners, Some(roster), &self.settings, &mut Vec::new()) {
            let uploads = student.uploads().into_iter();
            for received in uploads.filter(|received| received.label.platform == Platform::Moodle) {
                stamps.extend(
                    student
                        .row
                        .map(|row| (received.upload.name.clone(), roster.stamp(row))),
                );
            }
        }
        self.archive.date(place, &stamps)
    }

    pub fn owners(&self) -> Vec<Owner<'_>> {
        let people = self
            .roster
            .iter()
            .flat_map(|roster| roster.former.iter().chain(&roster.people));
        let names: HashMap<&str, &str> =
            people.map(|person| (&*person.id, &*person.name)).collect();
        owners(&self.archive.exports, &|id| names.get(id).copied())
    }
}
