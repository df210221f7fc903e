//! An assignment's settings and record, with the changes that one run's options make to them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cli::instructor::Grade;
use course::Course;

use crate::{
    base::{table, text::line},
    class::{directory_of, enrol, mismatch},
    intake::{Recogniser, read_export},
    record::{Facts, Record, Settings, migrate, set_withdrawn},
};

/// Nothing here writes to the folder, so a run that is refused changes nothing.
pub struct Assignment<'a> {
    pub settings: Settings<'a>,
    pub record: Record,
    /// What to say once the changes are saved.
    pub to_say: Vec<String>,
    /// The ids of the lessons that an export for this assignment can be on.
    lessons: Vec<String>,
}

impl<'a> Assignment<'a> {
    pub fn open(course: &'a Course, options: &Grade) -> Result<Self> {
        if let Some(path) = &options.path {
            let input = path.canonicalize();
            let input = input.with_context(|| format!("could not read {}", path.display()))?;
            let is_apart = options.out.canonicalize().ok() != Some(input);
            ensure!(
                is_apart,
                "`--out` is the folder of submissions: choose another"
            );
        }
        let mut settings = Settings::read(course, &options.out.join(Settings::FILE))?;
        let mut record = Record::open(&options.out)?;
        if record.facts.is_empty() {
            migrate(&options.out, &mut record, &mut settings)?;
        }
        // Version 2 used this setting to point to its own copy of the latest roster.
        let is_replaced =
            |path: &mut String| options.roster.is_some() || path.starts_with("rosters/");
        settings.roster.take_if(is_replaced);
        let ids = |it: &Settings| Vec::from_iter(it.tasks.iter().map(|it| it.lesson.id.clone()));
        let mut lessons = ids(&settings);
        settings.apply(options)?;
        // Lessons may be added to an assignment, but a whole other set is another one.
        if lessons.iter().any(|id| settings.task(id).is_some()) {
            lessons.extend(ids(&settings));
        }
        let mut to_say = Vec::new();
        for (names, is_withdrawn) in [(&options.withdraw, true), (&options.restore, false)] {
            for name in names {
                to_say.push(set_withdrawn(&mut record, name, is_withdrawn)?);
            }
        }
        Ok(Self {
            settings,
            record,
            to_say,
            lessons,
        })
    }

    /// Adds the run's export and roster. The assignment's folder has to exist.
    pub fn add_given(&mut self, options: &Grade, scratch: &Path, known: &Recogniser) -> Result<()> {
        let (settings, record) = (&self.settings, &mut self.record);
        let in_settings = settings.roster.as_ref().map(|path| options.out.join(path));
        let roster = options.roster.as_ref().or(in_settings.as_ref());
        if options.path.is_none() && roster.is_none() {
            return Ok(());
        }
        let before = Facts::of(record, settings)?;
        let (mut platforms, exports) = (Vec::from_iter(before.platforms()), before.exports.len());
        let people = directory_of(&enrol(&before, &mut Vec::new()));
        let full_path = |path: &Path| path.canonicalize().map(|it| it.display().to_string());
        if let Some(path) = &options.path {
            let (results, expected) = (options.out.canonicalize()?, platforms.first().copied());
            let (export, texts) = read_export(path, &results, expected, &people, scratch)?;
            record.add_export(full_path(path)?, &export, texts)?;
        }
        if let Some(path) = roster {
            let (text, mark) = table::read_text(path)?;
            if options.roster.is_some() || options.path.is_some() || !record.has_roster(&text) {
                record.add_roster(full_path(path)?, text, mark);
            }
        }

        let facts = Facts::of(record, settings)?;
        platforms.extend(facts.platforms().next().filter(|_| platforms.is_empty()));
        if let Some(other) = facts.platforms().find(|it| !platforms.contains(it)) {
            let (known, other) = (platforms[0].name(), other.name());
            bail!(
                "an assignment is on one platform, but this has files from {known} and from {other}. Give each platform a folder of its own with `--out`, or take a file back with `--withdraw`"
            );
        }
        let is_checked = !options.same_assignment && facts.exports.len() > exports;
        if let Some(path) = options.path.as_ref().filter(|_| is_checked)
            && let Some(why) = mismatch(&facts, known, &self.lessons)
        {
            let (path, folder, why) = (path.display(), options.out.display(), line(&why));
            bail!(
                "{path} looks like another assignment's export than those in {folder}: {why}. Give it a folder of its own with `--out`, or add it here with `--same-assignment`"
            );
        }
        Ok(())
    }
}
