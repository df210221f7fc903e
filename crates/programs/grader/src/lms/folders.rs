//! No platform: one folder, zip or git clone for each student, and a list that a person made.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;

use super::{
    people::Directory,
    platform::{Column, Entry, Label, Layout, Platform, Quirk, Wanted},
};
use crate::base::{table::Table, text::zip_stem};

const OWN_COLUMNS: [&str; 6] = [
    "student",
    "name",
    "group",
    "identifier",
    "github_username",
    "github_id",
];

pub struct Folders;

fn stem<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    if entry.is_folder {
        Some(entry.name)
    } else {
        zip_stem(entry.name)
    }
}

/// Clones are named `<assignment>-<user>`, and both parts may have hyphens. All have the same first
/// part, so it is the one that leaves the most users of the roster.
fn clone_prefix<'a>(entries: &[Entry<'a>], people: &Directory) -> &'a str {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for name in entries.iter().filter_map(stem) {
        for at in name.match_indices('-').map(|(at, _)| at + 1).chain([0]) {
            if people.with_git_user(&name[at..]).is_some() {
                *counts.entry(&name[..at]).or_default() += 1;
            }
        }
    }
    let best = counts
        .into_iter()
        .max_by_key(|&(prefix, count)| (count, Reverse(prefix.len())));
    best.map_or("", |(prefix, _)| prefix)
}

impl Platform for Folders {
    fn about(&self) -> (&'static str, &'static [Quirk]) {
        ("Folder", &[])
    }

    fn labels(&self, entries: &[Entry], people: &Directory) -> Vec<Option<Label>> {
        let prefix = clone_prefix(entries, people);
        let label = |entry: &Entry| {
            let stem = stem(entry)?;
            let cloned_by = stem
                .strip_prefix(prefix)
                .and_then(|it| people.with_git_user(it));
            let id = cloned_by.map_or(stem, |i| &people.people[i].id);
            let name = cloned_by.map_or(stem, |_| &stem[prefix.len()..]);
            Some(Label::new(id, name, entry.name))
        };
        entries.iter().map(label).collect()
    }

    fn holder(&self, label: &Label, people: &Directory) -> Option<usize> {
        people.with_any_id(&label.id)
    }

    fn layout(&self, table: &Table, _: Option<&str>) -> Option<Layout> {
        let of_clones = table.column(&["github_username"]).is_some();
        let ids: &[&str] = if of_clones {
            &["student", "identifier"]
        } else {
            &["student"]
        };
        Layout::of(table, ids, &["name"])
    }

    fn column(&self, table: &mut Table, wanted: Wanted) -> Result<Column> {
        let is_reserved = |text: &str| OWN_COLUMNS.contains(&text);
        wanted.find_or_add(table, |_| false, is_reserved)
    }

    fn import_file(&self) -> String {
        "filled.csv".into()
    }
}
