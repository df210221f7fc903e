//! Reads an export, zipped or not.

use std::{cmp::Reverse, collections::BTreeMap, path::Path};

use anyhow::{Context, Result, ensure};

use super::{
    listing::{Export, Texts, Upload},
    search::{self, Search},
    tree::{Kind, Node},
};
use crate::{
    base::text::{ends_with, zip_stem},
    lms::{self, BY_HAND, Directory, Entry, Lms},
};

/// Enough for the table of contents of about two million files.
const EXPORT_INDEX_BYTES: u64 = 256 << 20;
const RECEIPT_BYTES: u64 = 1 << 20;

fn entries(nodes: &[Node]) -> Vec<Entry<'_>> {
    let entries = nodes.iter().map(|node| Entry {
        name: &node.name,
        is_folder: node.kind != Kind::File,
        receipt: None,
    });
    entries.collect()
}

/// `results` is the assignment's folder, which is skipped if it lies inside the export. `expected`
/// and `people` are the platform and the students of the assignment so far.
pub fn read_export(
    path: &Path,
    results: &Path,
    expected: Option<Lms>,
    people: &Directory,
    scratch: &Path,
) -> Result<(Export, Texts)> {
    let real = path.canonicalize();
    let mut top =
        Node::on_disk(&real.with_context(|| format!("could not read {}", path.display()))?)?;
    if top.kind == Kind::File {
        top = top.open_zip(EXPORT_INDEX_BYTES, scratch)?;
    }
    let mut nodes = contents(&top)?;
    nodes.retain(|node| !node.is_at(results));
    while let Some(inner) = enclosed_class(&mut nodes, people, scratch) {
        nodes.extend(inner);
    }

    let platform = lms::of_export(&entries(&nodes), expected);
    let labels = lms::labels(platform, &entries(&nodes), &Directory::default());
    let (mut uploads, mut strays) = (Vec::new(), Vec::new());
    let mut owners: BTreeMap<_, Vec<(u64, Node)>> = BTreeMap::new();
    for (node, label) in nodes.into_iter().zip(labels) {
        match label.filter(|_| !["", ".."].contains(&&*node.name)) {
            Some((_, label)) => owners
                .entry((label.id, label.name))
                .or_default()
                .push((label.order, node)),
            None if platform.is_index(&node.name) => {}
            None if node.kind == Kind::File => strays.push(node.name),
            None => strays.push(node.name + "/"),
        }
    }
    ensure!(
        !owners.is_empty(),
        "found no students in {}: give a platform's export, or a folder with one folder or zip for each student",
        path.display()
    );
    let mut texts = Texts::new();
    for mut nodes in owners.into_values() {
        // One student's uploads share the limits, and the latest is searched first.
        nodes.sort_by_key(|(order, _)| Reverse(*order));
        let mut search = Search::new(scratch, &mut texts);
        for (_, node) in nodes {
            uploads.push(match platform.is_receipt(&node.name) {
                true => Upload {
                    receipt: first_line(&node),
                    name: node.name,
                    ..Upload::default()
                },
                false => search.upload(&node)?,
            });
        }
    }
    let platform = platform.id();
    Ok((
        Export {
            platform,
            uploads,
            strays,
        },
        texts,
    ))
}

/// A folder that is known to be one student's.
pub fn read_one_student(folder: &Path, scratch: &Path) -> Result<(Upload, Texts)> {
    let mut texts = Texts::new();
    let upload = Search::new(scratch, &mut texts).upload(&Node::on_disk(folder)?)?;
    Ok((upload, texts))
}

fn first_line(node: &Node) -> Option<String> {
    let is_small = node.kind == Kind::File && node.bytes().ok()? <= RECEIPT_BYTES;
    let bytes = is_small.then(|| node.read().ok())??;
    let text = String::from_utf8_lossy(&bytes);
    Some(format!("{:.300}", text.lines().next()?))
}

fn contents(folder: &Node) -> Result<Vec<Node>> {
    let mut nodes = folder.children()?;
    nodes.retain(|node| !search::is_litter(&node.name));
    Ok(nodes)
}

/// If the only folder or zip among `nodes` holds a class and not one student's work, this removes
/// it and returns what is in it.
fn enclosed_class(nodes: &mut Vec<Node>, people: &Directory, scratch: &Path) -> Option<Vec<Node>> {
    let is_holder = |node: &Node| node.kind == Kind::Folder || zip_stem(&node.name).is_some();
    let is_from_platform = |nodes: &[Node]| lms::of_export(&entries(nodes), None) != BY_HAND;
    let mut holders = (0..nodes.len()).filter(|&i| is_holder(&nodes[i]));
    let (Some(only), None) = (holders.next(), holders.next()) else {
        return None;
    };
    // A known student's folder is their own, whatever they call the files in it.
    let mut labels = BY_HAND
        .labels(&entries(nodes), people)
        .into_iter()
        .flatten();
    if is_from_platform(nodes) || labels.any(|it| BY_HAND.holder(&it, people).is_some()) {
        return None;
    }
    let inner = match nodes[only].kind {
        Kind::File => contents(&nodes[only].open_zip(search::INDEX_BYTES, scratch).ok()?).ok()?,
        _ => contents(&nodes[only]).ok()?,
    };
    let is_work = |node: &Node| {
        ["exercises", "Cargo.toml", ".."].contains(&&*node.name)
            || search::is_passed_over(&node.name)
            || ends_with(&node.name, &[".rs", ".rs.txt"])
    };
    let has_students =
        inner.iter().filter(|it| is_holder(it)).count() > 1 && !inner.iter().any(is_work);
    (has_students || is_from_platform(&inner)).then(|| {
        nodes.remove(only);
        inner
    })
}
