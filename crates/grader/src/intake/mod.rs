//! From exports to each student's lesson files.
//!
//! An [`Export`] lists what was in one download, and is kept as a fact. Whose each upload is, the
//! order of attempts and the file that counts are worked out from all the exports together.

mod attempts;
mod canvas;
mod choose;
mod names;
mod owners;
mod search;
mod tree;

use std::{cmp::Reverse, collections::BTreeMap, path::Path};

use anyhow::{Context, Result, ensure};
use course::Lesson;
use serde::{Deserialize, Serialize};

pub use attempts::{Clock, Stamp};
pub use choose::{Answer, Handed, Wanted, Work};
pub use names::{Label, Platform, zip_stem};
pub use owners::{Owner, Received, owners};
use search::Search;
pub use search::{File, Found, Texts, is_code};
use tree::{Kind, Node};

/// Enough for the table of contents of about two million files.
const EXPORT_INDEX_BYTES: u64 = 256 << 20;
const RECEIPT_BYTES: u64 = 1 << 20;
/// What a Blackboard receipt has in place of a file's name.
const RECEIPT: &str = ".txt";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Export {
    /// Where it was read from. Empty for what a folder of version 0.1.0 held.
    pub path: String,
    pub uploads: Vec<Upload>,
    /// What belongs to nobody.
    pub strays: Vec<String>,
}

/// A file or folder at the top of an export.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Upload {
    pub name: String,
    pub is_folder: bool,
    /// Whose it is, where its name does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Label>,
    /// The first line of a Blackboard receipt: `Name: Jane Doe (jdoe)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<String>,
    /// From the Moodle worksheet that came with the export.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<Stamp>,
    pub found: Found,
}

impl Export {
    /// Reads the export at `path`. `results` is our own folder, which may be there.
    pub fn read(
        path: &Path,
        results: &Path,
        lessons: &[Lesson],
        scratch: &Path,
    ) -> Result<(Self, Texts)> {
        let real = path
            .canonicalize()
            .with_context(|| format!("could not read {}", path.display()))?;
        let mut top = Node::on_disk(&real)?;
        if top.kind == Kind::File {
            top = top.open_zip(EXPORT_INDEX_BYTES, scratch)?;
        }
        let mut nodes = contents(&top)?;
        nodes.retain(|node| !node.is_at(results));
        while let Some(inner) = enclosed_class(&mut nodes, lessons, scratch) {
            nodes.extend(inner);
        }

        let mut export = Self {
            path: real.to_string_lossy().into(),
            ..Self::default()
        };
        let mut students: BTreeMap<_, Vec<(Label, Node)>> = BTreeMap::new();
        for node in nodes {
            let label = Label::of(&node.name, node.kind != Kind::File);
            match label.filter(|_| !["", ".."].contains(&node.name.as_str())) {
                Some(label) => {
                    let key = (label.platform, label.id.clone(), label.name.clone());
                    students.entry(key).or_default().push((label, node));
                }
                None if node.kind == Kind::File => export.strays.push(node.name),
                None => export.strays.push(node.name + "/"),
            }
        }
        // It is Brightspace's own list of the submissions.
        if students.keys().any(|key| key.0 == Platform::Brightspace) {
            export.strays.retain(|name| name != "index.html");
        }
        ensure!(
            !students.is_empty(),
            "found no students in {}: give a platform's export, or a folder with one folder or zip for each student",
            path.display()
        );
        let mut texts = Texts::new();
        for mut uploads in students.into_values() {
            // One student's uploads share the limits, and the latest has the first claim on them.
            uploads.sort_by_key(|(label, _)| Reverse(label.attempt));
            let mut search = Search::new(lessons, scratch, &mut texts);
            let read = |(label, node): &(Label, Node)| Upload::read(label, node, &mut search);
            export.uploads.extend(uploads.iter().map(read));
        }
        Ok((export, texts))
    }

    /// A folder that is known to be one student's.
    pub fn of_one(folder: &Path, lessons: &[Lesson], scratch: &Path) -> Result<(Self, Texts)> {
        let (node, mut texts) = (Node::on_disk(folder)?, Texts::new());
        let label = Label::new(Platform::Folder, &node.name, &node.name);
        let mut search = Search::new(lessons, scratch, &mut texts);
        let export = Self {
            uploads: vec![Upload::read(&label, &node, &mut search)],
            ..Self::default()
        };
        Ok((export, texts))
    }

    /// Whether they hold the same, wherever they were read from.
    pub fn repeats(&self, other: &Self) -> bool {
        let same = |(a, b): (&Upload, &Upload)| a.name == b.name && a.found == b.found;
        self.strays == other.strays
            && self.uploads.len() == other.uploads.len()
            && self.uploads.iter().zip(&other.uploads).all(same)
    }
}

impl Upload {
    fn read(label: &Label, node: &Node, search: &mut Search) -> Self {
        let mut upload = Self {
            name: node.name.clone(),
            is_folder: node.kind != Kind::File,
            ..Self::default()
        };
        if label.platform == Platform::Blackboard && label.file == RECEIPT {
            upload.receipt = first_line(node);
        } else {
            upload.found = search.upload(node, &label.file);
        }
        upload
    }
}

fn first_line(node: &Node) -> Option<String> {
    let is_small = node.kind == Kind::File && node.bytes().ok()? <= RECEIPT_BYTES;
    let bytes = is_small.then(|| node.read().ok())??;
    Some(format!(
        "{:.300}",
        String::from_utf8_lossy(&bytes).lines().next()?
    ))
}

/// Without what file managers and git leave behind.
fn contents(folder: &Node) -> Result<Vec<Node>> {
    let mut nodes = folder.children()?;
    nodes.retain(|node| !search::is_litter(&node.name));
    Ok(nodes)
}

/// If the only folder or zip among `nodes` holds a class and not one student's work, takes it out
/// and returns what is in it.
fn enclosed_class(nodes: &mut Vec<Node>, lessons: &[Lesson], scratch: &Path) -> Option<Vec<Node>> {
    let label = |node: &Node| Label::of(&node.name, node.kind == Kind::Folder);
    let from_platform =
        |node: &Node| label(node).is_some_and(|label| label.platform != Platform::Folder);
    let mut owned = (0..nodes.len()).filter(|&i| label(&nodes[i]).is_some());
    let only = owned
        .next()
        .filter(|&i| owned.next().is_none() && !from_platform(&nodes[i]))?;
    let inner = match nodes[only].kind {
        Kind::Folder => contents(&nodes[only]).ok()?,
        Kind::File => contents(&nodes[only].open_zip(search::INDEX_BYTES, scratch).ok()?).ok()?,
        Kind::Link => return None,
    };
    let is_work = |node: &Node| {
        ["exercises", "Cargo.toml", ".."].contains(&node.name.as_str())
            || search::is_passed_over(&node.name)
            || names::lesson_of(&node.name, lessons).is_some()
    };
    let holders = inner
        .iter()
        .filter(|node| node.kind == Kind::Folder || zip_stem(&node.name).is_some());
    let is_class =
        inner.iter().any(from_platform) || holders.count() > 1 && !inner.iter().any(is_work);
    is_class.then(|| {
        nodes.remove(only);
        inner
    })
}
