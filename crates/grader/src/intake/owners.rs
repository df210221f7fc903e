//! Gathers the uploads of every export by whose they are.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Clock, Export, Label, Platform, Stamp, Upload, canvas};

pub struct Received<'a> {
    pub label: Label,
    /// The place of its export, in the order that they were added.
    pub export: usize,
    pub upload: &'a Upload,
}

/// A student or a group, as an export names them.
pub struct Owner<'a> {
    pub platform: Platform,
    pub id: String,
    pub name: String,
    pub uploads: Vec<Received<'a>>,
    /// An upload whose name could as well give another id.
    pub doubt: Option<&'a str>,
}

impl Received<'_> {
    pub fn stamp(&self) -> Option<Stamp> {
        let label = &self.label;
        let named = |time| Stamp {
            time,
            late: label.late,
        };
        match label.platform {
            Platform::Canvas => Some(named(None)),
            _ if label.attempt > 0 => Some(named(Some(Clock(label.attempt)))),
            _ => self.upload.stamp,
        }
    }
}

impl Owner<'_> {
    pub fn may_be_canvas_group(&self) -> bool {
        self.platform == Platform::Canvas && canvas::is_group_name(&self.name)
    }

    pub fn is_anonymous(&self) -> bool {
        self.platform == Platform::Canvas && self.name == "anon"
    }
}

/// Sorted by id. `listed` gives the roster's name for an id.
pub fn owners<'a, 'r>(
    exports: &'a [Export],
    listed: &dyn Fn(&str) -> Option<&'r str>,
) -> Vec<Owner<'a>> {
    let mut all = Vec::new();
    for (export, Export { uploads, .. }) in exports.iter().enumerate() {
        for upload in uploads {
            let named = || Label::of(&upload.name, upload.is_folder);
            let label = upload.label.clone().or_else(named);
            all.extend(label.map(|label| Received {
                label,
                export,
                upload,
            }));
        }
    }
    settle_canvas_users(&mut all, listed);
    name_blackboard_users(&mut all, listed);

    // People change their names, but two names in one export may be two people. On Moodle, a
    // group and a person can have one id.
    let mut names: HashMap<_, BTreeSet<&str>> = HashMap::new();
    for Received { label, export, .. } in &all {
        names
            .entry((&label.id, export))
            .or_default()
            .insert(&label.name);
    }
    let shared = names.iter().filter(|(_, names)| names.len() > 1);
    let shared: BTreeSet<String> = shared.map(|((id, _), _)| id.to_string()).collect();

    all.sort_by_key(|received| (received.label.attempt, received.export));
    let mut owners = BTreeMap::new();
    for received in all {
        let label = &received.label;
        let by_name = label.platform == Platform::Moodle || shared.contains(&label.id);
        let key = (
            label.id.clone(),
            label.platform,
            by_name.then(|| label.name.clone()),
        );
        let owner = owners.entry(key).or_insert_with(|| Owner {
            platform: label.platform,
            id: label.id.clone(),
            name: String::new(),
            uploads: Vec::new(),
            doubt: None,
        });
        owner.name.clone_from(&label.name);
        if listed(&label.id).is_none() && canvas::is_doubtful(&canvas_readings(&received)) {
            owner.doubt = Some(&received.upload.name);
        }
        owner.uploads.push(received);
    }
    owners.into_values().collect()
}

fn canvas_readings(received: &Received) -> Vec<Label> {
    match received.label.platform {
        Platform::Canvas => canvas::readings(&received.upload.name),
        _ => Vec::new(),
    }
}

fn settle_canvas_users<'r>(all: &mut [Received], listed: &dyn Fn(&str) -> Option<&'r str>) {
    let readings = all.iter().map(canvas_readings);
    let certain = readings.filter(|readings| !canvas::is_doubtful(readings));
    let mut attachments: Vec<u64> = certain
        .filter_map(|all| Some(all.first()?.attempt))
        .collect();
    attachments.sort_unstable();
    let typical = attachments.get(attachments.len() / 2).copied();
    for received in all {
        if let Some(label) = canvas::likeliest(canvas_readings(received), listed, typical) {
            received.label = label;
        }
    }
}

/// Takes the assignment's name off each id: by a receipt, by the roster, or else as the start
/// that all share.
fn name_blackboard_users<'r>(all: &mut [Received], listed: &dyn Fn(&str) -> Option<&'r str>) {
    let is_unnamed = |received: &&mut Received| {
        received.label.platform == Platform::Blackboard && received.upload.label.is_none()
    };
    let uploads: Vec<_> = all.iter_mut().filter(is_unnamed).collect();
    let Some(first) = uploads.first().map(|received| received.label.id.clone()) else {
        return;
    };
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let shared = starts.find(|start| uploads.iter().all(|one| one.label.id.starts_with(start)));
    let receipt = |received: &&mut Received| {
        let (_, person) = received.upload.receipt.as_ref()?.split_once(':')?;
        let (name, user) = person.trim().strip_suffix(')')?.rsplit_once('(')?;
        let (whole, person) = (received.label.id.clone(), (user.into(), name.trim().into()));
        whole
            .ends_with(&format!("_{user}"))
            .then_some((whole, person))
    };
    let receipts: HashMap<String, (String, String)> = uploads.iter().filter_map(receipt).collect();
    for Received { label, .. } in uploads {
        let whole = label.id.clone();
        let mut ends = whole.match_indices('_').map(|(at, _)| &whole[at + 1..]);
        let user = ends.find(|user| listed(user).is_some());
        let user = user.unwrap_or(&whole[shared.map_or(0, str::len)..]);
        let person = receipts.get(&whole).cloned();
        (label.id, label.name) = person.unwrap_or((user.into(), user.into()));
        label.assignment = whole[..whole.len() - label.id.len()].into();
    }
}
