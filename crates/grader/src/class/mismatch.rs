//! Tells whether an export looks like that of another assignment.

use std::collections::{BTreeSet, HashSet};

use course::Lesson;

use super::{
    identity::listed,
    uploads::{Owner, Received, owners},
};
use crate::{
    base::text::some_of,
    intake::Recogniser,
    record::{Facts, Settings},
};

/// Why the last export of the facts does not fit those before it, which are on these `lessons`.
pub fn mismatch(
    facts: &Facts,
    settings: &Settings,
    recogniser: &Recogniser,
    lessons: &[&Lesson],
) -> Option<String> {
    let last = facts
        .exports
        .len()
        .checked_sub(1)
        .filter(|last| *last > 0)?;
    let owners = owners(facts, &listed(facts, settings, &mut Vec::new()).0);
    let (new, old): (Vec<&Received>, Vec<&Received>) =
        owners.iter().flatten().partition(|it| it.export == last);
    other_title(&old, &new)
        .or_else(|| other_participants(&old, &new))
        .or_else(|| other_lessons(&owners, last, facts, recogniser, lessons))
}

fn other_title(old: &[&Received], new: &[&Received]) -> Option<String> {
    let title = |it: &&Received| Some(it.label.assignment.clone()).filter(|it| !it.is_empty());
    let (old, new): (BTreeSet<_>, BTreeSet<_>) = (
        old.iter().filter_map(title).collect(),
        new.iter().filter_map(title).collect(),
    );
    let (before, now) = (old.first()?, new.first()?);
    old.is_disjoint(&new)
        .then(|| format!("its names say `{now}`, and the earlier ones `{before}`"))
}

fn other_participants(old: &[&Received], new: &[&Received]) -> Option<String> {
    let names: HashSet<_> = old.iter().map(|it| &it.label.name).collect();
    let pairs: HashSet<_> = old
        .iter()
        .map(|it| (&it.label.name, &it.label.id))
        .collect();
    let again = new
        .iter()
        .filter(|it| it.platform.rules().numbers_participants && names.contains(&it.label.name));
    let (same, other): (Vec<&&Received>, Vec<_>) =
        again.partition(|it| pairs.contains(&(&it.label.name, &it.label.id)));
    (other.len() > same.len()).then(|| "its students have other participant numbers".into())
}

/// Whether most students' new work is all on other lessons.
fn other_lessons(
    owners: &[Owner],
    last: usize,
    facts: &Facts,
    recogniser: &Recogniser,
    lessons: &[&Lesson],
) -> Option<String> {
    let (mut students, mut astray, mut others) = (0, 0, BTreeSet::new());
    for owner in owners {
        let work = |is_new: bool| -> BTreeSet<(&String, &String)> {
            let uploads = owner.iter().filter(|it| (it.export == last) == is_new);
            let files = uploads.flat_map(|it| it.upload.files.iter().map(move |file| (it, file)));
            let work = files.filter_map(|(received, file)| {
                let hash = file.sha256.as_ref().ok()?;
                let found = recogniser.recognise(
                    received.file_name(&file.path),
                    hash,
                    facts.record.text(hash),
                )?;
                found.has_work.then_some((&found.lesson.id, hash))
            });
            work.collect()
        };
        let (old, new) = (work(false), work(true));
        let fresh: Vec<&String> = new.difference(&old).map(|it| it.0).collect();
        // The first release kept only the graded lessons, so all others would seem new.
        let is_old_whole = owner.iter().all(|it| it.upload.inherited.is_none());
        let on_these = |id: &&String| lessons.iter().any(|lesson| lesson.id == **id);
        students += usize::from(!new.is_empty());
        if !fresh.is_empty()
            && !fresh.iter().any(on_these)
            && (is_old_whole || !new.iter().any(|it| on_these(&it.0)))
        {
            astray += 1;
            others.extend(fresh);
        }
    }
    let others: Vec<_> = others.into_iter().collect();
    (2 * astray > students).then(|| format!("most of its new work is on {}", some_of(&others)))
}
