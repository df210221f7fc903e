//! The uploads of all exports, gathered by the id and the name that they have.

use std::collections::BTreeMap;

use crate::{
    intake::{File, Upload},
    lms::{self, Directory, Label, Lms, Quirk},
    record::Facts,
};

#[derive(Clone)]
pub struct Received<'a> {
    /// The platform that named it. For a folder that was added to an export, this is `BY_HAND`.
    pub platform: Lms,
    pub label: Label,
    /// The place of its export among the facts.
    pub export: usize,
    pub upload: &'a Upload,
}

/// The uploads that have one id and one name, from the earliest export. It is never empty.
pub type Owner<'a> = Vec<Received<'a>>;

/// Sorted by id.
pub fn owners<'a>(facts: &'a Facts, people: &Directory) -> Vec<Owner<'a>> {
    let mut by_platform: BTreeMap<_, (Lms, Vec<_>)> = BTreeMap::new();
    for (place, &(platform, ref export)) in facts.exports.iter().enumerate() {
        let entry = by_platform.entry(platform.name());
        let (_, uploads) = entry.or_insert((platform, Vec::new()));
        uploads.extend(export.uploads.iter().map(|upload| (place, upload)));
    }
    let mut owners: BTreeMap<_, Owner> = BTreeMap::new();
    for (platform, uploads) in by_platform.into_values() {
        let entries: Vec<_> = uploads.iter().map(|(_, upload)| upload.entry()).collect();
        let labels = lms::labels(platform, &entries, people);
        for ((export, upload), labelled) in uploads.into_iter().zip(labels) {
            let stated = upload.inherited.as_ref().and_then(|it| it.owner.clone());
            let blank = stated.as_ref().map(|_| (platform, Label::default()));
            let Some((platform, mut label)) = labelled.or(blank) else {
                continue;
            };
            (label.id, label.name) = stated.unwrap_or((label.id, label.name));
            // An upload whose name can be read in a second way must not cast doubt on the others.
            let name = (label.name.clone(), label.rivals.clone());
            let owner = owners.entry((label.id.clone(), platform.name(), name));
            owner.or_default().push(Received {
                platform,
                label,
                export,
                upload,
            });
        }
    }
    owners.into_values().collect()
}

impl<'a> Received<'a> {
    /// Whether the platform may itself take points off it for being late.
    pub fn is_under_late_policy(&self) -> bool {
        self.platform.has(Quirk::LatePolicy) && self.label.stamp.is_some_and(|stamp| stamp.late)
    }

    /// Each file, with the student's own name for it.
    pub fn files(&self) -> impl Iterator<Item = (&str, &'a File)> {
        self.upload.files.iter().map(|file| {
            let inner = file.path.rsplit_once('/');
            (inner.map_or(&*self.label.file, |it| it.1), file)
        })
    }
}
