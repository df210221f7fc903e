//! `attempts/`: everything that was ever handed in. It is only added to.
//!
//! ```text
//! attempts/export-0001.json   what one export held
//! attempts/files/<SHA-256>    the text of each lesson file and each file of written answers
//! ```

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use course::{Course, Lesson};
use plumbing::files;

use crate::{
    intake::{Export, Owner, Platform, Stamp, Texts, Wanted, owners},
    secret::sha256,
    text::some_of,
};

pub const FOLDER: &str = "attempts";

pub struct Archive {
    folder: PathBuf,
    /// In the order that they were added.
    pub exports: Vec<Export>,
}

impl Archive {
    pub fn open(assignment: &Path) -> Result<Self> {
        let mut archive = Self {
            folder: assignment.join(FOLDER),
            exports: Vec::new(),
        };
        let paths = match archive.folder.exists() {
            true => files::entries(&archive.folder)?,
            false => Vec::new(),
        };
        let is_listing = |path: &&PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("export-") && name.ends_with(".json")
        };
        for _ in paths.iter().filter(is_listing) {
            let path = archive.listing(archive.exports.len());
            let export = serde_json::from_str(&files::read_text(&path)?);
            archive
                .exports
                .push(export.with_context(|| format!("{} is damaged", path.display()))?);
        }
        Ok(archive)
    }

    fn listing(&self, place: usize) -> PathBuf {
        self.folder.join(format!("export-{:04}.json", place + 1))
    }

    fn save(&self, place: usize) -> Result<()> {
        files::write(
            &self.listing(place),
            serde_json::to_string(&self.exports[place])?,
        )
    }

    pub fn text(&self, hash: &str) -> Result<String> {
        let path = self.folder.join("files").join(hash);
        let text = files::read_text(&path)?;
        ensure!(
            sha256(&text) == hash,
            "{} has been changed: delete it, and give its export again",
            path.display()
        );
        Ok(text)
    }

    /// Its place, if it was added before. A folder that changed, and changed back, is new.
    pub fn place_of(&self, export: &Export) -> Option<usize> {
        let same_path = self.exports.iter().rposition(|old| old.path == export.path);
        let is_superseded = |place: &usize| {
            same_path.is_some_and(|last| last > *place && self.exports[*place].path == export.path)
        };
        let place = self.exports.iter().rposition(|old| old.repeats(export));
        place.filter(|place| !is_superseded(place))
    }

    /// Returns its place. The listing is written last, so a kill leaves all of it or none.
    pub fn add(&mut self, export: Export, texts: &Texts) -> Result<usize> {
        for (hash, text) in texts {
            let path = self.folder.join("files").join(hash);
            if !path.exists() {
                files::write(&path, text)?;
            }
        }
        if let Some(place) = self.place_of(&export) {
            return Ok(place);
        }
        let is_free = !self.listing(self.exports.len()).exists();
        ensure!(
            is_free,
            "another run has just added an export: run the same command again"
        );
        self.exports.push(export);
        self.save(self.exports.len() - 1)?;
        Ok(self.exports.len() - 1)
    }

    /// Dates an export's uploads by a Moodle worksheet. That tells of each student's latest
    /// attempt, so for an older export it can only correct a time downwards.
    pub fn date(&mut self, place: usize, stamps: &HashMap<String, Stamp>) -> Result<()> {
        let is_latest = place + 1 == self.exports.len();
        for upload in &mut self.exports[place].uploads {
            if is_latest || upload.stamp.is_some() {
                upload.stamp = Stamp::earlier(upload.stamp, stamps.get(&upload.name).copied());
            }
        }
        self.save(place)
    }

    /// Why `export` looks like that of another assignment than this one, which is on `lessons`.
    pub fn mismatch(
        &self,
        export: &Export,
        course: &Course,
        lessons: &[&Lesson],
    ) -> Result<Option<String>> {
        if self.exports.is_empty() || self.place_of(export).is_some() {
            return Ok(None);
        }
        let old = owners(&self.exports, &|_| None);
        let new = owners(std::slice::from_ref(export), &|_| None);
        let all = Wanted::new(&course.lessons.iter().collect::<Vec<_>>(), None)?;
        // What version 0.1.0 left has the graded lessons alone, so all others would seem new.
        let is_whole = self.exports.iter().any(|export| !export.path.is_empty());
        let seen = if is_whole { &old[..] } else { &[] };
        Ok(other_platform(&old, &new)
            .or_else(|| other_title(&old, &new))
            .or_else(|| other_participants(&old, &new))
            .or_else(|| other_lessons(seen, &new, &all, lessons)))
    }
}

fn other_platform(old: &[Owner], new: &[Owner]) -> Option<String> {
    let platform = |owners: &[Owner]| {
        let mut platforms = owners.iter().map(|owner| owner.platform);
        platforms.find(|platform| *platform != Platform::Folder)
    };
    let new = platform(new)?;
    let is_other = platform(old).is_some() && old.iter().all(|owner| owner.platform != new);
    is_other.then(|| format!("it is from {new:?}, and the earlier ones are not"))
}

fn other_title(old: &[Owner], new: &[Owner]) -> Option<String> {
    let titles = |owners: &[Owner]| -> BTreeSet<String> {
        let uploads = owners.iter().flat_map(|owner| &owner.uploads);
        let titles = uploads.map(|received| received.label.assignment.trim_end_matches('_'));
        titles
            .filter(|title| !title.is_empty())
            .map(|title| format!("{title}_"))
            .collect()
    };
    let (old, new) = (titles(old), titles(new));
    // A lone student's name may have been taken for the end of the title.
    let is_known = |title: &String| {
        old.iter()
            .any(|old| old.starts_with(title) || title.starts_with(old))
    };
    let (before, now) = (
        old.first()?.trim_end_matches('_'),
        new.first()?.trim_end_matches('_'),
    );
    (!new.iter().any(is_known))
        .then(|| format!("its names say `{now}`, and the earlier ones `{before}`"))
}

/// Moodle gives each student another number in each assignment.
fn other_participants(old: &[Owner], new: &[Owner]) -> Option<String> {
    let on_moodle = |owner: &&Owner| owner.platform == Platform::Moodle;
    let mut ids: HashMap<&str, Vec<&str>> = HashMap::new();
    for owner in old.iter().filter(on_moodle) {
        ids.entry(&owner.name).or_default().push(&owner.id);
    }
    let is_same = |owner: &Owner| Some(ids.get(&*owner.name)?.contains(&&*owner.id));
    let (same, other): (Vec<bool>, Vec<bool>) = new
        .iter()
        .filter(on_moodle)
        .filter_map(is_same)
        .partition(|is_same| *is_same);
    (other.len() > same.len()).then(|| "its students have other participant numbers".into())
}

/// Whether most students' new work is all on other lessons.
fn other_lessons(
    old: &[Owner],
    new: &[Owner],
    all: &Wanted,
    lessons: &[&Lesson],
) -> Option<String> {
    let work = |owner: &Owner| -> Vec<(String, String, String)> {
        let files = owner
            .uploads
            .iter()
            .flat_map(|received| &received.upload.found.files);
        let files = files.filter(|file| !all.is_starter(file));
        files
            .filter_map(|file| {
                Some((
                    owner.id.clone(),
                    file.lesson.clone()?,
                    file.sha256.clone().ok()?,
                ))
            })
            .collect()
    };
    let seen: HashSet<_> = old.iter().flat_map(work).collect();
    let (mut students, mut astray, mut others) = (0, 0, BTreeSet::new());
    for files in new.iter().map(work).filter(|files| !files.is_empty()) {
        let fresh = files.into_iter().filter(|file| !seen.contains(file));
        let fresh: Vec<String> = fresh.map(|(_, lesson, _)| lesson).collect();
        students += 1;
        if !fresh.is_empty() && lessons.iter().all(|lesson| !fresh.contains(&lesson.id)) {
            astray += 1;
            others.extend(fresh);
        }
    }
    let others: Vec<String> = others.into_iter().collect();
    (2 * astray > students).then(|| format!("most of its new work is on {}", some_of(&others)))
}
