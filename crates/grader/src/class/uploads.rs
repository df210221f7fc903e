//! The uploads of all exports, gathered by the id in their names.

use std::collections::BTreeMap;

use crate::{
    intake::Upload,
    lms::{self, Directory, Label, Lms},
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

pub fn owners<'a>(facts: &'a Facts, people: &Directory) -> Vec<Owner<'a>> {
    let mut by_platform: BTreeMap<_, (Lms, Vec<_>)> = BTreeMap::new();
    for (place, (platform, export)) in facts.exports.iter().enumerate() {
        let (_, uploads) = by_platform
            .entry(platform.id())
            .or_insert((*platform, Vec::new()));
        uploads.extend(export.uploads.iter().map(|upload| (place, upload)));
    }
    let mut owners: BTreeMap<_, Owner> = BTreeMap::new();
    for (platform, uploads) in by_platform.into_values() {
        let entries: Vec<_> = uploads.iter().map(|(_, upload)| upload.entry()).collect();
        for ((export, upload), labelled) in uploads
            .into_iter()
            .zip(lms::labels(platform, &entries, people))
        {
            let stated = upload.inherited.as_ref().and_then(|it| it.owner.clone());
            let (platform, label) = match (labelled, stated) {
                (Some(labelled), None) => labelled,
                (None, None) => continue,
                (labelled, Some((id, name))) => {
                    let (platform, label) = labelled.unwrap_or((platform, Label::default()));
                    (platform, Label { id, name, ..label })
                }
            };
            // An upload whose name can be read in a second way must not cast doubt on the others.
            let key = (
                label.id.clone(),
                platform.id(),
                label.name.clone(),
                label.rivals.clone(),
            );
            owners.entry(key).or_default().push(Received {
                platform,
                label,
                export,
                upload,
            });
        }
    }
    owners.into_values().collect()
}

impl Received<'_> {
    pub fn is_under_late_policy(&self) -> bool {
        self.platform.rules().has_late_policy && self.label.stamp.is_some_and(|stamp| stamp.late)
    }

    /// The student's own name for the file at this path of the upload.
    pub fn file_name<'p>(&'p self, path: &'p str) -> &'p str {
        path.rsplit_once('/').map_or(&self.label.file, |it| it.1)
    }
}
