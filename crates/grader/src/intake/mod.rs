//! From an export to each student's lesson files.

mod choose;
mod names;
mod search;
mod tree;

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, ensure};
use course::Lesson;

pub use choose::{Answer, Handed, Work};
pub use names::Platform;
use names::{Label, lesson_of, zip_stem};
use tree::{Kind, Node};

/// Enough for the table of contents of about two million files.
const EXPORT_INDEX_BYTES: u64 = 256 << 20;
const RECEIPT_BYTES: u64 = 1 << 20;
/// What a Blackboard receipt has in place of a file's name.
const RECEIPT: &str = ".txt";

/// Everything that one student handed in, as yet unread.
pub struct Submission {
    /// No two in a class have the same.
    pub id: String,
    pub name: String,
    pub platform: Platform,
    pub notes: Vec<String>,
    uploads: Vec<(Label, Node)>,
}

pub struct Export {
    pub submissions: Vec<Submission>,
    /// What belongs to nobody.
    pub strays: Vec<String>,
}

impl Submission {
    /// A folder that is known to be one student's.
    pub fn in_folder(path: &Path) -> Result<Self> {
        let node = Node::on_disk(path)?;
        let label = Label::of("submission", true).context("a folder has a label")?;
        Ok(Self {
            uploads: vec![(label.clone(), node)],
            ..Self::of(&label)
        })
    }

    fn of(label: &Label) -> Self {
        Self {
            id: label.id.clone(),
            name: label.name.clone(),
            platform: label.platform,
            notes: Vec::new(),
            uploads: Vec::new(),
        }
    }

    pub fn is_late(&self) -> bool {
        self.uploads.iter().any(|(label, _)| label.late)
    }

    /// The name and user of a Blackboard receipt's `Name: Jane Doe (jdoe)`.
    fn receipt(&self) -> Option<(String, String)> {
        let (_, node) = self
            .uploads
            .iter()
            .find(|(label, _)| label.file == RECEIPT)?;
        let bytes = (node.kind == Kind::File && node.bytes().ok()? <= RECEIPT_BYTES)
            .then(|| node.read().ok())??;
        let text = String::from_utf8_lossy(&bytes);
        let (_, person) = text.lines().next()?.split_once(':')?;
        let (name, user) = person.trim().strip_suffix(')')?.rsplit_once('(')?;
        self.id
            .ends_with(&format!("_{user}"))
            .then(|| (name.trim().into(), user.into()))
    }
}

impl Export {
    /// Lists the students at `path`, sorted by id. `results` is our own folder, which may be there.
    pub fn open(path: &Path, results: &Path, lessons: &[Lesson], scratch: &Path) -> Result<Self> {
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

        let (mut students, mut strays) = (BTreeMap::new(), Vec::new());
        for node in nodes {
            let label = Label::of(&node.name, node.kind != Kind::File);
            match label.filter(|_| !["", ".."].contains(&node.name.as_str())) {
                Some(label) => {
                    let key = (label.platform, label.id.clone(), label.name.clone());
                    students
                        .entry(key)
                        .or_insert_with(|| Submission::of(&label))
                        .uploads
                        .push((label, node));
                }
                None if node.kind == Kind::File => strays.push(node.name),
                None => strays.push(node.name + "/"),
            }
        }
        let mut submissions: Vec<Submission> = students.into_values().collect();
        // It is Brightspace's own list of the submissions.
        if submissions
            .iter()
            .any(|student| student.platform == Platform::Brightspace)
        {
            strays.retain(|name| name != "index.html");
        }
        ensure!(
            !submissions.is_empty(),
            "found no students in {}: give a platform's export, or a folder with one folder or zip for each student",
            path.display()
        );
        name_blackboard_users(&mut submissions);
        keep_ids_apart(&mut submissions);
        Ok(Self {
            submissions,
            strays,
        })
    }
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
            || lesson_of(&node.name, lessons).is_some()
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

/// Takes the assignment's name off each id: by the receipt, or else as the start that all share.
fn name_blackboard_users(submissions: &mut [Submission]) {
    let mut students: Vec<_> = submissions
        .iter_mut()
        .filter(|student| student.platform == Platform::Blackboard)
        .collect();
    let Some(first) = students.first().map(|student| student.id.clone()) else {
        return;
    };
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let shared = starts.find(|start| students.iter().all(|student| student.id.starts_with(start)));
    for student in &mut students {
        let user = &student.id[shared.map_or(0, str::len)..];
        (student.name, student.id) = student.receipt().unwrap_or((user.into(), user.into()));
        student.uploads.retain(|(label, _)| label.file != RECEIPT);
    }
}

/// Files with one id and two names may be two people's, so they are not put together.
fn keep_ids_apart(submissions: &mut [Submission]) {
    submissions.sort_by(|a, b| a.id.cmp(&b.id));
    for namesakes in submissions
        .chunk_by_mut(|a, b| a.id == b.id)
        .filter(|group| group.len() > 1)
    {
        for (i, student) in namesakes.iter_mut().enumerate() {
            student.notes.push(format!(
                "the id {} appears with more than one name, and each is graded apart",
                student.id
            ));
            student.id = format!("{}/{}", student.id, i + 1);
        }
    }
}
